"""How often the statistics find an effect that is there, and claim one that is not."""
