"""Everything that knows Slack, plus the HTTP API and the command line. Not a public API.

A message goes through `listeners`, `inbox` and `actions`. Its answer goes through `sending` and
`views`. `app.py` wires the parts together.
"""
