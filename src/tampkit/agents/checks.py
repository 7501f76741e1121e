"""What every agent of ours needs before it may spend anything."""

import math
import re

from tampkit.agents.pricing import Tariff
from tampkit.agents.providers import Provider
from tampkit.agents.settings import AgentSettings
from tampkit.errors import UsageError, unknown

EFFORTS = ("low", "medium", "high", "xhigh", "max")


def require_payable(settings: AgentSettings, provider: Provider) -> None:
    """Refuse a bad budget, effort or model, a model of unknown price, or a missing key."""
    if not 0 < settings.budget < math.inf:
        raise UsageError(f"Bad budget {settings.budget:g}. Give US dollars above 0, such as 20.")
    if settings.effort is not None and settings.effort not in EFFORTS:
        raise unknown("effort", settings.effort, EFFORTS)
    if not re.fullmatch(r"[\w.:/@-]{1,200}", model := settings.model or ""):
        raise UsageError(f"Bad model {model!r}. Give a name such as {provider.default_model}.")
    Tariff(provider.name, model, settings.price).require()
    provider.endpoint()
