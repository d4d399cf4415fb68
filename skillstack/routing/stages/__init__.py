"""The stages that pick skills, in order: routes and the profile, then general skills, then the search."""
