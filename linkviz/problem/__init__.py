"""Fitness functions made of blocks: the model, its formula, its generators and its true links."""
