"""Theme, layout and painters, shared by the screen and the exports."""
