"""The boundary around untrusted code."""
