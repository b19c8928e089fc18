"""What several methods share in explaining their wrong links. This may read the true structure."""
