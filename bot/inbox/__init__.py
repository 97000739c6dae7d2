"""What has arrived from Slack or the API: stored, read, and then handed to `bot.actions`."""
