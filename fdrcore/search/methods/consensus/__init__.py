"""Consensus: calibrated Bayesian model averaging."""
