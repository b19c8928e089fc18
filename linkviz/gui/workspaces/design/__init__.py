"""The Design workspace: build a structure and learn what it is."""
