"""Do the claim checks mark what has no source, and nothing else? See docs/checks.md."""
