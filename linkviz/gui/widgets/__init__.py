"""Controls and views that several workspaces use."""
