"""Settings in, result objects out."""
