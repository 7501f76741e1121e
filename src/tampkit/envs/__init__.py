"""Environments: the protocol, the catalog and the simulators behind it."""
