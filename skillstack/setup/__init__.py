"""Planned changes to the hosts: the hook, focus and visibility."""
