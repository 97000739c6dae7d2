"""The model's part in teaching and forgetting. Each step is stored, so a restart loses nothing."""
