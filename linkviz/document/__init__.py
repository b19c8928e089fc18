"""The document with its scenes, edits and layouts. No Qt."""
