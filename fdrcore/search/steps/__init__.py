"""What the default search adds to a published method."""
