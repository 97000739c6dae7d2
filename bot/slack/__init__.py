"""Slack's own formats and facts: its text, emoji, buttons, people, channels and manifest."""
