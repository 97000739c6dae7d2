"""Brings Slack into line with the views in the store."""
