"""The model's part in teaching the brand kit, searching it and forgetting.

Each step is stored, so a restart loses nothing. The kit's records are in `copydesk.kit`.
"""
