"""List and search the installed skills."""
