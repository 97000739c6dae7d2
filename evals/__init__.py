"""How good Copydesk is, on whichever model is set."""
