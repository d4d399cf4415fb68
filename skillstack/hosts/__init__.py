"""The code that differs between agents (hosts). docs/agents.md describes the behaviour that it models."""
