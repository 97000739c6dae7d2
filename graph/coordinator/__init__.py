"""The second tier: hands an approved plan's steps to the workers, and gathers the results."""
