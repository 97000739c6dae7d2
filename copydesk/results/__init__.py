"""How published posts did. Every figure comes from a service or a person, never from a model."""
