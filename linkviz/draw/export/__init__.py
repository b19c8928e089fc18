"""Figures as files: stills, films and TikZ."""
