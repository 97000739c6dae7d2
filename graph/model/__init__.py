"""Calls to the model. Every reply is untrusted input."""
