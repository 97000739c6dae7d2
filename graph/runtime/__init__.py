"""What the graph needs while it runs: checkpoints, traces, live text and a warm start."""
