"""The wizard, which builds a profile from the user's answers in a terminal."""
