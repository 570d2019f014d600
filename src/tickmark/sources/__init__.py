"""Data vendors, and the as-of rule that stands between them and every caller."""
