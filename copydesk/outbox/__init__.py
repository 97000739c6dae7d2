"""Records of what Slack should show. `bot.sending` posts and updates the messages to match."""
