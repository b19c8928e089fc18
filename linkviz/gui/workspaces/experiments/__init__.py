"""The Experiments workspace: required populations and their growth."""
