"""Whether links differ between groups of rows."""
