"""Where people talk to Copydesk, and what it remembers of that for their next message or click."""
