"""One table of commands feeds the menus, the buttons, the keys and the command search."""
