"""How large a population a detector needs, and how that grows."""
