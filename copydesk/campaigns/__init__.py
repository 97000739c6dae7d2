"""A campaign is the work in one thread: its turns, its plans, and an approved plan's steps.

The records and their rules are here. The model's part is in `graph`.
"""
