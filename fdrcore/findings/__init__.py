"""What can be said of a link beyond that it is there."""
