"""Runs held against the truth: scores, explanations and experiments."""
