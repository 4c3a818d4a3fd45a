"""For running a term: goals, threads, the schedule and its calendar."""
