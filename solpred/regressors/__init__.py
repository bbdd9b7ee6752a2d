"""Matrices in, arrays out; no chemistry."""
