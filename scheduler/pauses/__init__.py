"""Pauses, holds and downtime: what keeps approved posts from going out, and what follows."""
