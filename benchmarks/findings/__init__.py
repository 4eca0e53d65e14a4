"""Effects, arrows and differences between groups."""
