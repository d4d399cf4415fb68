"""The commands. Each one gathers data, and `output` prints it."""
