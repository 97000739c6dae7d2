"""Slack listeners, views, the sender and the command line. Internal: not a public API."""
