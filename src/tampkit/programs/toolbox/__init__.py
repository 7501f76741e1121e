"""Logic that the bundled programs share."""
