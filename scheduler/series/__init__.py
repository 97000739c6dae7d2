"""Begins each instalment of a series when it is due, unless something stands in the way."""
