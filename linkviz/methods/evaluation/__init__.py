"""How methods question a function: counted differences, witnesses, rounding and noise."""
