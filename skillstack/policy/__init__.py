"""Rules that prefer, suppress or forbid skills."""
