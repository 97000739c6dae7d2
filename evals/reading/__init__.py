"""Does a message do what its author meant? See docs/reading-quality.md."""
