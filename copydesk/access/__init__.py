"""Who may do what, how often, and who may see what."""
