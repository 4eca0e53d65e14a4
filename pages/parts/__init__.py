"""State, jobs and widgets that several pages use."""
