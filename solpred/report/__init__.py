"""Plots, structure drawings and HTML pages."""
