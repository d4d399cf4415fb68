"""Plain facts about what a skill can do, each with its file and line. They add up to no verdict."""
