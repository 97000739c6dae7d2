"""The weekly report, and the answer to “what worked?”. Code computes both."""
