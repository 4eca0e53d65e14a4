"""Columns that follow from others."""
