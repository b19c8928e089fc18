"""Handouts: what the stage shows, taken from a window that nobody sees."""
