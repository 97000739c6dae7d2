"""Getting a published post's figures: from its service, or by asking its owner."""
