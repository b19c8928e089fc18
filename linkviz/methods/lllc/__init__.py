"""LLLC: linkage from the local optima that hill climbers reach."""
