"""What keeps a process going: its start and stop, its jobs, the leader's loops, and its logs."""
