"""Publishing a post once: store the intent, call a publisher, store the result."""
