"""Standing work: a series on a theme, a repeated post, or a watched feed, and what people do to it.

`scheduler/series` begins each instalment when it is due, and `scheduler/feeds` finds new articles.
"""
