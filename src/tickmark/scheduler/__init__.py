"""Decides which jobs are due, and counts their attempts. It knows no feature."""
