"""Work out the order in which skills follow each other."""
