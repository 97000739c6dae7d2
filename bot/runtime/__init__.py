"""What keeps a process going: its start, its jobs, the leader's duties, and its logs."""
