"""Arrows with an error rate."""
