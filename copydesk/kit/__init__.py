"""The brand kit: what a team has taught Copydesk."""
