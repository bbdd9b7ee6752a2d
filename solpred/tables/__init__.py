"""Reading and writing tables, and finding their columns."""
