"""Presentation mode and lessons."""
