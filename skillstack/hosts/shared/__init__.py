"""Parts that several hosts have in common."""
