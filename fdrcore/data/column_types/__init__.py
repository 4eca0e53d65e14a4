"""From a column's cells to a typed variable."""
