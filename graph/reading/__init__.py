"""What code reads from a request by itself. Where it finds something, it overrules the model."""
