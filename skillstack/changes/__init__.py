"""The one way to change a user's file: plan, show, confirm, back up, write, and record the undo."""
