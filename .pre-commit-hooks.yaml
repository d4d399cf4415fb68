- id: skillstack-recall-check
  name: skillstack recall check
  description: Test that example prompts still reach the right skills.
  entry: skillstack recall-check
  language: python
  pass_filenames: false
  files: (^|/)(skill-stack(\.recall)?\.json|SKILL\.md|skill-rules\.json)$
