"""What every other part stands on: errors, limits, progress and child processes."""
