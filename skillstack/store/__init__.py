"""The cache: every SQL statement, every file name, and how a stale or damaged file is known."""
