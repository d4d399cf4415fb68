"""A project's profile: its file, its edits, and suggestions for it."""
