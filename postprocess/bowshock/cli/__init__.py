"""The `bowshock-plot` command."""
