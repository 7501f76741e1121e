"""Models for the mobile Kinova arm."""
