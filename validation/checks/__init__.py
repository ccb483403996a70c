"""The checks. The docstring of each is its heading and text in the report."""
