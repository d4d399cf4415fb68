"""Score how well each skill fits a request."""
