import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from tampkit.evaluation.statistics import wilson


@settings(derandomize=True, deadline=None)
@given(solved=st.integers(0, 500), failed=st.integers(0, 500))
def test_the_interval_is_wilsons_and_holds_the_rate(solved, failed):
    total = max(1, solved + failed)
    low, high = wilson(solved, total)
    assert (low, high) == pytest.approx(binomtest(solved, total).proportion_ci(method="wilson"))
    assert 0 <= low <= solved / total <= high <= 1
