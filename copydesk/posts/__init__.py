"""A post: its record, each change that it can go through, and how it is saved."""
