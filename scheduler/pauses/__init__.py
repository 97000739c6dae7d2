"""Whatever keeps approved posts from going out, and what becomes of them afterwards."""
