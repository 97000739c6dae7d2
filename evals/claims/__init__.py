"""Do the claim rules mark what has no source, and nothing else? See docs/checks.md."""
