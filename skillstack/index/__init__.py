"""Find skills, read them, and keep the catalog that routing searches."""
