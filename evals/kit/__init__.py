"""What guides and corrections turn into, on whichever model is set."""
