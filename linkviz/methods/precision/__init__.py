"""Working out a function's rounding and noise."""
