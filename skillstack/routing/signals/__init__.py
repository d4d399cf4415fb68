"""The signals that score how well each skill fits a request."""
