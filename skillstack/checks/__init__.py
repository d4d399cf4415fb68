"""Find faults: in skills, and in the set-up."""
