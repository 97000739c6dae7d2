"""The brand kit: the facts, voice and rules that a team has taught Copydesk.

Its records, each way to change it, and the rechecking of posts after a change are here. The model's
part is in `graph.kit`.
"""
