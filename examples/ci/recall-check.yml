# Copy this to .github/workflows/. Set the repository variable SKILLSTACK_SOURCE to
# whatever you give pip to install skillstack, such as a git URL with a tag.
name: Skill recall check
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
      # Skills that are committed in .agents/skills or .claude/skills are already here. For each other
      # skill, the next step prints the command that installs it. Add those commands as a step here.
      - name: Check that the profile's skills are installed
        run: skillstack profile check
      - name: Check that prompts reach them
        run: skillstack recall-check
