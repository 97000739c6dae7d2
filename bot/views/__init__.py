"""Pure functions from stored state to Block Kit."""
