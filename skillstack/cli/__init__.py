"""The command line. Each command gathers data, and `output` prints it."""
