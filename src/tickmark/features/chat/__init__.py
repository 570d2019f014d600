"""Copilot threads."""
