"""Posts, updates and deletes Slack messages until they match the views in the store.

Slack's rate limits, retries and lost answers are handled here. `bot.views` draws the messages.
"""
