"""The first tier: turns a request into a plan, and puts the plan to people."""
