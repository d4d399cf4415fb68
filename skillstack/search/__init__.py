"""Every skill in sight, and a search over them."""
