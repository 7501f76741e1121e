"""No test can reach a real provider or a developer's own coding client."""

import os

import pytest

from tests.scripted_model import ScriptedModel

PROVIDER_VARIABLES = ("ANTHROPIC_", "OPENAI_", "CLAUDE", "CODEX")


def pytest_configure():
    # Not a fixture, so that it also holds during collection and for fixtures of any scope.
    for name in list(os.environ):
        if name.startswith(PROVIDER_VARIABLES):
            del os.environ[name]


@pytest.fixture
def scripted_model(monkeypatch):
    """Call it with a script to start a model and point both providers' variables at it."""
    models = []

    def start(script=()):
        models.append(model := ScriptedModel(script))
        for name, value in (model.variables | {"no_proxy": "127.0.0.1"}).items():
            monkeypatch.setenv(name, value)
        return model

    yield start
    for model in models:
        model.close()
