"""Optimisers. Each sees the fitness through a `Meter`, and the linkage that it was given."""
