"""Coding agents, and the proxy that stands between them and a model provider."""
