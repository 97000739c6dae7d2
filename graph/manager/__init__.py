"""The graph's first tier: turns a request into a plan, and shows it for approval."""
