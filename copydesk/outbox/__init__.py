"""What should be on show in Slack, as stored records. `bot.sending` makes it so."""
