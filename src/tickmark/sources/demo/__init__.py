"""A seeded, fictional market."""
