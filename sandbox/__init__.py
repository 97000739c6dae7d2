"""A local Slack and a local model server, to run with no accounts. Internal: not a public API."""
