# Copy this to .github/workflows/. Set the repository variable SKILLSTACK_SOURCE to
# whatever you give pip to install skillstack, such as a git URL with a tag.
name: Skill checks
on: [pull_request]
permissions:
  contents: read
jobs:
  recall-check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install skillstack
        env:
          SOURCE: ${{ vars.SKILLSTACK_SOURCE }}
        run: pipx install "${SOURCE:?Set the repository variable SKILLSTACK_SOURCE}"
      # Committed skills are already here, and `skillstack profile vendor` makes all of them so. For the
      # others, the next step prints one install command for each source. Add those commands as a step here.
      # Both checks find the agent that has the skills. To hold them to one agent, add --host.
      - name: Check that the profile's skills are there and match their pins
        run: skillstack profile check
      - name: Check that prompts reach them
        if: ${{ !cancelled() }}
        run: skillstack recall-check
