"""Splits, cross-validation, selection rules and metrics."""
