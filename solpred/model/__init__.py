"""Features, regressor, intervals and domain as one object, and its file."""
