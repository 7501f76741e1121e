"""The 25 KinDER environments, on the `kindergarden` package."""
