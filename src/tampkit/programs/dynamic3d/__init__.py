"""Programs for the TidyBot in MuJoCo."""
