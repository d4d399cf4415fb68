"""Test routing against example prompts."""
