"""Programs for the kinematic TidyBot. Those that pick and place build on `handling`."""
