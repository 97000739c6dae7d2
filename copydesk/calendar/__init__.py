"""Dates and times: turns a model's description of them into instants, and finds collisions."""
