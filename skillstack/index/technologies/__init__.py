"""Find the languages and frameworks that a project uses."""
