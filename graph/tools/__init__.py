"""What workers may look up. No tool approves, schedules or publishes."""
