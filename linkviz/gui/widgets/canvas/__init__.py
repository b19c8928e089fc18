"""The structure canvas that the workspaces share."""
