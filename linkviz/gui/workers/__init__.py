"""The processes that compute for the window."""
