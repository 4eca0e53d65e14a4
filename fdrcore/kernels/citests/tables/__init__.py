"""Counting contingency tables, and testing them."""
