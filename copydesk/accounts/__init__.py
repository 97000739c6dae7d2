"""Where a brand posts: its accounts, the connections that publish to them, and link tracking."""
