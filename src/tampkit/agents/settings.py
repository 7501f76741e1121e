"""Which agent works, with which model, and for how much."""

import math

import msgspec

from tampkit.errors import UsageError


class Price(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """US dollars per million tokens."""

    input: float
    output: float
    cache_read: float | None = None
    """The input price if not given."""
    cache_write: float | None = None
    """1.25 times the input price if not given."""

    def __post_init__(self) -> None:
        given = [value for value in msgspec.structs.astuple(self) if value is not None]
        if not all(0 <= value < math.inf for value in given) or 0 in (self.input, self.output):
            raise UsageError(
                f"Bad price {','.join(f'{value:g}' for value in given)}. Prices are finite and "
                "not negative, and those of input and output are above 0, or no budget would hold."
            )

    @classmethod
    def parse(cls, text: str) -> "Price":
        """Read `INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]`."""
        try:
            return cls(*map(float, text.split(",")))
        except (TypeError, ValueError):
            raise UsageError(
                f"Bad price {text!r}. Give dollars per million tokens as "
                "INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]], for example 5,25."
            ) from None


class AgentSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A user's choice of agent. `choice.ready` fills in what is None."""

    agent: str
    model: str | None = None
    effort: str | None = None
    budget: float = 20.0
    """US dollars for the whole run, resumes included."""
    price: Price | None = None
    """Replaces the model's listed price."""
    provider: str | None = None
    """Whose API a model without tools is asked through. A coding agent has its own."""
