"""How each card and form looks: pure functions from stored state to Slack's Block Kit."""
