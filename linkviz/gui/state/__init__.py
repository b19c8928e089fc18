"""What a window knows, apart from how it shows it."""
