"""Does a phrase about time give the right instants? See docs/reading-quality.md."""
