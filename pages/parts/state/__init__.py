"""What a tab is working on, and the jobs that do the work."""
