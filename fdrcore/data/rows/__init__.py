"""Rows that depend on one another: groups, time, batches and adjustment."""
