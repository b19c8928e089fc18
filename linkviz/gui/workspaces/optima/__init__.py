"""The Local optima workspace: LLLC's search, heatmaps and groups."""
