"""Rows in time: clocks, trends, seasons and batches, and the sorting that mimics them."""
