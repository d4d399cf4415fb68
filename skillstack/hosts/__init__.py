"""All that differs between agents. docs/agents.md has the behaviour that this mirrors."""
