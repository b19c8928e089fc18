"""The Optimise workspace: what linkage is worth to an optimiser."""
