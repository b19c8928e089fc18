"""Running optimisers on a problem, racing them, and telling what they did to its blocks."""
