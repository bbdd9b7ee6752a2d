"""Structures and units: parsing, standardising, identity."""
