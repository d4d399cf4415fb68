- id: skillstack-profile-check
  name: skillstack profile check
  description: Check that the profile's skills are there and match their pins.
  entry: skillstack profile check
  language: python
  pass_filenames: false
  always_run: true  # A pin covers files of any name, and no pattern matches a file that a commit deletes.
- id: skillstack-recall-check
  name: skillstack recall check
  description: Test that example prompts still reach the right skills.
  entry: skillstack recall-check
  language: python
  pass_filenames: false
  files: (^|/)(skill-stack(\.recall)?\.json|SKILL\.md|skill-rules\.json)$
