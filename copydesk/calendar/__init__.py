"""Dates and times: from what a model describes to instants, and what those collide with."""
