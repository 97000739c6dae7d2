"""Gathers what one person sees on the Home tab and in /copydesk. `bot.views` draws it."""
