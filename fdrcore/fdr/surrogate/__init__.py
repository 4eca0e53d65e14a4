"""The fitted network behind the resampling estimators."""
