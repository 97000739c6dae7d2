"""Empties the inbox: a click becomes a command at once, and a message a command or a turn."""
