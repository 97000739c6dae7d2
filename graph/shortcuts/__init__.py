"""Work that needs no plan: one post, alternatives, a rewrite, or an answer."""
