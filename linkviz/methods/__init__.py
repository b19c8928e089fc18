"""The linkage detectors: their contract, the registry, and one package a method."""
