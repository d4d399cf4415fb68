"""Everything that applies in one folder: catalogs, host settings, the profile, and the hook's view of them."""
