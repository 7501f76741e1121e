import numpy as np
import pytest
from gymnasium.spaces import Box
from hypothesis import given, settings
from hypothesis import strategies as st

from tampkit.envs.rules import ActionRule, InvalidAction

finite = st.floats(allow_nan=False, allow_infinity=False)


@settings(derandomize=True, deadline=None)
@given(st.tuples(finite, finite), st.sampled_from([np.float32, np.float64]))
def test_any_finite_action_lands_in_the_space_and_stays_put(values, dtype):
    space = Box(
        np.array([-0.05, -np.inf], dtype), np.array([np.pi / 16, np.inf], dtype), dtype=dtype
    )
    action, _ = ActionRule(space)(np.array(values))
    assert space.contains(action)
    assert np.isfinite(action).all()
    again, clipped = ActionRule(space)(action)
    assert (again.tobytes(), clipped) == (action.tobytes(), False)


@pytest.mark.parametrize(
    ("value", "clipped"), [(0.7, False), (0.70001, True), (-5, True), (0, False)]
)
def test_rounding_is_not_counted_as_clipping(value, clipped):
    assert ActionRule(Box(-0.7, 0.7, (1,)))(np.array([value], float))[1] is clipped


def test_only_the_stated_short_action_is_padded():
    rule = ActionRule(Box(-1, 1, (4,)), short=2)
    assert rule(np.ones(2))[0].tolist() == [1, 1, 0, 0]
    with pytest.raises(InvalidAction, match=r"shape \(3,\)"):
        rule(np.ones(3))


def test_an_action_for_whole_numbers_goes_to_the_nearest():
    rule = ActionRule(Box(-2, 2, (2,), np.int64))
    assert rule(np.array([0.99, -1.6]))[0].tolist() == [1, -2]
