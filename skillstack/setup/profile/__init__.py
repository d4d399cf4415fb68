"""Code that proposes, edits and checks a profile against the installed skills."""
