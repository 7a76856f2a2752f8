"""Scores recordings against their labels.

`recordings` finds them, `cache` gives their observations, `judge` rules on each label, `metrics` adds the rulings up,
and `evaluate` does all that for several models at once.
"""
