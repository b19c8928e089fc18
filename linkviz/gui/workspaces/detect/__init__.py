"""The Detect workspace: step through a run and debug it."""
