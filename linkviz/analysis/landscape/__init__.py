"""What makes a structure hard for a hill climber: its local optima, basins and deceptive blocks."""
