"""Everything that applies in one folder: catalogs, host settings and the profile."""
