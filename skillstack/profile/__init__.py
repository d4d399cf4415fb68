"""A project's profile, and templates for one."""
