"""The tool catalogue and the model loop. Knows no feature."""
