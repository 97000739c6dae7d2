"""What happens at a post's time, and changes to the calendar as a whole. Not a public API.

`timers` fires, and `delivery` decides whether to publish or remind. Nothing here calls a model.
"""
