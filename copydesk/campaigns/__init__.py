"""A thread's campaign: its turns, its plans, and the steps that an approved plan runs as."""
