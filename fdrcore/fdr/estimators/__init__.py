"""The estimators of the FDR."""
