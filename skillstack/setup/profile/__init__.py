"""Propose, edit and check a profile against the installed skills."""
