import contextlib
import json
import socket

import numpy as np
import pytest
import relational_structs as native
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from tampkit.guest import schema
from tampkit.guest.wire import HEADER, Channel, WireError

seeded = settings(derandomize=True, deadline=None, max_examples=300)
SHAPE = native.Type("shape")
BLOCK = native.Type("block", SHAPE)
FEATURES = {SHAPE: ["x"], BLOCK: ["x", "y"]}


@contextlib.contextmanager
def pair(**options):
    left, right = socket.socketpair()
    with left, right:
        yield Channel(left), Channel(right, **options)


def state(**rows):
    data = {(BLOCK if len(row) == 2 else SHAPE)(name): row for name, row in rows.items()}
    return native.ObjectCentricState(data, FEATURES)


@seeded
@given(
    arrays.arrays(st.sampled_from(["?", "u1", "i8", "f4", "f8"]), arrays.array_shapes(min_side=0))
)
def test_arrays_arrive_bit_for_bit_and_writable(array):
    with pair() as (sender, receiver):
        sender.send({"a": array.T, "b": [array]})
        message = receiver.receive()
    for got, sent in ((message["a"], array.T), (message["b"][0], array)):
        assert (got.dtype, got.shape, got.tobytes()) == (sent.dtype, sent.shape, sent.tobytes())
        assert got.flags.writeable


def test_states_keep_dtypes_and_subtypes_and_compare_by_value():
    first = state(b=np.float32([1, 2]), a=np.float64([3]))
    second = state(b=np.float32([4, 5]), a=np.float64([6]))
    third = state(c=np.float64([7, 8]), b=np.float64([9, 0]))
    with pair() as (sender, receiver):
        got = [sender.send({"s": s}) or receiver.receive()["s"] for s in (first, second, third)]
    space = schema.build_space({"types": schema.describe_types(FEATURES)})
    assert [obj.name for obj in got[0].get_objects(space.get_type("shape"))] == ["a", "b"]
    (block,) = got[0].get_objects(space.get_type("block"))
    assert [each.get(block, "x") for each in got] == [1, 4, 9]
    assert [each[block].dtype for each in got] == ["f4", "f4", "f8"]
    assert got[2].get_object_names() == {"b", "c"}
    with pytest.raises(ValueError, match="It has: x, y"):
        got[0].get(block, "z")


def test_code_that_sees_the_source_gets_the_simulators_own_classes():
    with pair(native=True) as (sender, receiver):
        sender.send({"s": (sent := state(b=np.float32([1, 2])))})
        assert receiver.receive()["s"] == sent


json_values = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["d", "O", "f", "", "x"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["$array", "$state", "x"]), inner, max_size=2)
    ),
)


@seeded
@given(json_values.map(lambda v: json.dumps({"v": v}).encode()) | st.binary(), st.binary())
def test_any_bytes_give_a_message_or_a_wire_error(text, blob):
    with pair() as (sender, receiver), contextlib.suppress(WireError):
        sender.socket.sendall(HEADER.pack(len(text), len(blob)) + text + blob)
        assert isinstance(receiver.receive(), dict)


@pytest.mark.parametrize(
    "text",
    [
        b'{"a": {"$array": ["O", [1], 0]}}',
        b'{"a": {"$array": ["d", [1], 0]}, "b": {"$array": ["d", [1], 0]}}',
        b'{"a": {"$array": ["d", [-1], 0]}}',
        b"[" * 50_000,
    ],
    ids=["objects", "overlap", "negative", "deep"],
)
def test_dangerous_messages_are_refused(text):
    with pair() as (sender, receiver), pytest.raises(WireError):
        sender.socket.sendall(HEADER.pack(len(text), 8) + text + bytes(8))
        receiver.receive()


def test_a_message_over_the_limit_is_refused_from_its_header():
    with pair(limit=100) as (sender, receiver), pytest.raises(WireError, match="limit of 100"):
        sender.socket.sendall(HEADER.pack(1, 100))
        receiver.receive()
