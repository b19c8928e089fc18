"""Other programs' results. The readers are slow to import, so they are imported where needed."""
