"""Timers, and what happens when a post is due. Internal: not a public API."""
