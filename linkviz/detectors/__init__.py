"""The linkage detectors, their compiled kernels and the record of a run."""
