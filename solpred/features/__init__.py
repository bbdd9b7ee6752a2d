"""Molecules or columns in, matrices out."""
