"""Ask for a profile in a terminal."""
