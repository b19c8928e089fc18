"""How methods evaluate a function: populations, differences and witnesses."""
