"""Watched feeds: which entries are new. `scheduler/series` begins an instalment for each."""
