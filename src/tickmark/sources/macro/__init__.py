"""Public sources of economic data."""
