"""The theme, and the parts that figures are made of."""
