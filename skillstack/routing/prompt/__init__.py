"""Find the request in a prompt."""
