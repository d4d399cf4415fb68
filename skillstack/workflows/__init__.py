"""The order in which skills follow each other."""
