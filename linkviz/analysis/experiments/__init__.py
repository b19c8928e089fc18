"""The population that a detector needs, or the evaluations of an optimiser, and how that grows."""
