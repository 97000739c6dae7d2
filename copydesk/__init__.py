"""The records, rules and storage that every part shares. Not a public API.

Nothing here calls Slack, a model or a publisher.
"""
