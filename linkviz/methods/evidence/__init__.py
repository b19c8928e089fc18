"""What a run may keep to show its work. None of it belongs to one method."""
