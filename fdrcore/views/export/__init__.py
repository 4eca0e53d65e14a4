"""Files that take a result away."""
