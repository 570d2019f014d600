"""Named lists of symbols."""
