"""Tests of conditional independence, made ready for a Dataset."""
