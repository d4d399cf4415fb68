"""The cache. This package holds all SQL, all cache file names, and the checks for outdated or damaged files."""
