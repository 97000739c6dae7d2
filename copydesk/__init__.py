"""Records, rules and storage that every part shares. Internal: not a public API."""
