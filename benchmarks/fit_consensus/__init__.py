"""Fitting the calibration of consensus."""
