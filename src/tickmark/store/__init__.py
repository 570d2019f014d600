"""The database and the archive of source responses."""
