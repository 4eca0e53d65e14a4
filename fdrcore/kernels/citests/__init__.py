"""Tests of conditional independence, and the one way to call them."""
