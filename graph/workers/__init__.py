"""The third tier: the workers. Each gets the brief and its dependencies' results, and no more."""
