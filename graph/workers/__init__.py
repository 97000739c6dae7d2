"""The workers. Each is given the brief and its own dependencies' results, and no more."""
