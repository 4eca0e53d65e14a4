"""The dashboard's pages. Each is a script that reads top to bottom; what they share is in `parts/`."""
