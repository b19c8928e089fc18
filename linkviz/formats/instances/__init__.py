"""Published instance files, one module a format."""
