"""Advice on a profile: what to add, and what is wrong with it."""
