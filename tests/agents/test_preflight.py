import pytest

from tampkit.agents.claude import ClaudeCode
from tampkit.agents.pricing import Tariff, Tokens
from tampkit.agents.session import open_session, preflight
from tampkit.agents.settings import AgentSettings, Price
from tampkit.errors import UsageError
from tampkit.sandbox.bubblewrap import Sandbox


@pytest.fixture(autouse=True)
def keys(scripted_model):
    scripted_model()


def test_fills_in_the_defaults():
    assert preflight(AgentSettings("claude")) == AgentSettings("claude", "claude-opus-5", "high")
    assert preflight(AgentSettings("codex")) == AgentSettings("codex", "gpt-6-astra", "high")


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        (AgentSettings("claud"), "Did you mean claude"),
        (AgentSettings("claude", model="mine"), "--price"),
        (AgentSettings("claude", model="gpt-6-astra"), "--price"),
        (AgentSettings("claude", model=""), "Bad model"),
        (AgentSettings("codex", effort="hihg"), "Did you mean high"),
        *((AgentSettings("codex", budget=float(b)), "Bad budget") for b in (0, -1, "nan", "inf")),
    ],
)
def test_refuses_before_creating_anything(settings, advice, tmp_path):
    with (
        pytest.raises(UsageError, match=advice),
        open_session(settings, tmp_path / "run", Sandbox(), print),
    ):
        pass
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "value"),
    [("OPENAI_API_KEY", ""), ("OPENAI_API_KEY", "a\nb"), ("OPENAI_BASE_URL", "localhost:80")],
)
def test_names_a_bad_variable(name, value, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")  # one on loopback needs no key
    monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=name):
        preflight(AgentSettings("codex"))


def test_names_the_missing_extra(monkeypatch):
    monkeypatch.setattr(ClaudeCode, "package", "not_installed")
    with pytest.raises(UsageError, match=r"pip install 'tampkit\[claude\]'"):
        preflight(AgentSettings("claude"))


def test_a_given_price_admits_any_model():
    assert preflight(AgentSettings("codex", "mine", price=Price.parse("5, 25"))).model == "mine"


@pytest.mark.parametrize("text", ["", "5", "a,b", "1,2,3,4,5", "0,0", "-1,2", "nan,1", "1,2,inf"])
def test_refuses_a_bad_price(text):
    with pytest.raises(UsageError, match="Bad price"):
        Price.parse(text)


@pytest.mark.parametrize("price", [None, Price.parse("5,25,0.5")])
def test_listed_and_given_prices_count_each_kind_of_token(price):
    tokens = Tokens(
        input=10_000, output=500, cache_read=6000, cache_write=3000, cache_write_1h=1000
    )
    expected = (1000 * 5 + 500 * 25 + 6000 * 0.5 + 2000 * 6.25 + 1000 * 10) / 1e6
    assert Tariff("anthropic", "claude-opus-5", price).cost(tokens) == pytest.approx(expected)
