"""Exact solutions and theories, computed independently of the solver."""
