"""The code that finds the request in a prompt."""
