"""From tokens to dollars."""

from dataclasses import dataclass

import msgspec

from tampkit.agents.settings import Price
from tampkit.errors import UsageError

# Multiples of the input price that providers charge for writing to their caches.
CACHE_WRITE = 1.25
CACHE_WRITE_1H = 2.0


class Tokens(msgspec.Struct, frozen=True):
    """What one request used."""

    input: int = 0
    """All input, cached or not."""
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    """The part of `cache_write` that is kept for an hour."""


@dataclass(frozen=True)
class Tariff:
    """What one model costs: the given price, or else the one that genai-prices lists."""

    provider: str
    model: str
    price: Price | None = None

    def require(self) -> None:
        """Refuse a model whose spend could not be counted."""
        try:
            known = self.cost(Tokens(input=1000, output=1000)) > 0
        except LookupError:
            known = False
        if not known:
            raise UsageError(
                f"No price is known for the {self.provider} model {self.model!r}, so the budget "
                "could not be kept. Check its name, or give dollars per million input and output "
                "tokens, as in --price 5,25."
            )

    def cost(self, tokens: Tokens) -> float:
        """US dollars."""
        if (price := self.price) is None:
            return self._listed(tokens)
        read = price.input if price.cache_read is None else price.cache_read
        write = CACHE_WRITE * price.input if price.cache_write is None else price.cache_write
        return (
            (tokens.input - tokens.cache_read - tokens.cache_write) * price.input
            + tokens.cache_read * read
            + (tokens.cache_write - tokens.cache_write_1h) * write
            + tokens.cache_write_1h * max(write, CACHE_WRITE_1H * price.input)
            + tokens.output * price.output
        ) / 1e6

    def _listed(self, tokens: Tokens) -> float:
        from genai_prices import Usage, calc_price

        usage = Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
            cache_write_1h_tokens=tokens.cache_write_1h,
        )
        return float(calc_price(usage, self.model, provider_id=self.provider).total_price)
