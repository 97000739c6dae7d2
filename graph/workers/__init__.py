"""The graph's third tier: the analyzer, the planner, the creator and the reviewers.

Each gets the brief and the results of the steps that it depends on, and no more.
"""
