"""Messages that Copydesk sends unasked: warnings about posts at risk, and the morning digest."""
