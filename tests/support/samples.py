"""Prompts and texts that many tests use. The example skills answer PDF, DOCKER and BUG, and none answers BEES."""

BEES = "inspect the beehives for varroa mites"
BEES_AT_LENGTH = "Inspect beehives for varroa mites, and treat the colony with oxalic acid."
BEES_DESCRIPTION = "Inspect beehives for varroa mites."
BUG = "there's a bug in login"
DOCKER = "shrink the Dockerfile layers"
PDF = "merge the PDF pages"
AGENT = """---
name: analyst
description: Turns raw exports into reports.
---
## Mandatory Skill Usage
### Data
- /csv-cleanup and /chart-maker
- /pdf-tools

## Workflow Decision Tree
```
START
├─ Scanned input? → /pdf-tools
│   └─ /csv-cleanup
│       └─ /chart-maker
└─ Anything else
```

## Task Recognition Patterns
- "quarterly picture", "visualise the takings" → /chart-maker
"""
