"""Values, symbols, time, settings and errors."""
