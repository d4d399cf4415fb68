"""All that differs between agents. docs/hosts.md has the behaviour that this mirrors."""
