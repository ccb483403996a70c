"""Checks Bowshock against exact and published answers. Run it as `python3 -m validation`."""
