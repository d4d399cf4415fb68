"""Route a prompt for a command, and explain the decision."""
