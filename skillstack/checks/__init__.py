"""Checks that find faults in skills and in the set-up."""
