"""The inner loops of the constraint-based searches."""
