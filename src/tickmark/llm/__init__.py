"""Model providers, and guards on what they reply."""
