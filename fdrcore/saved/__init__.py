"""What saved files hold, under names that outlast those in the code."""
