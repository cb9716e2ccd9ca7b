"""Objects as scripts write them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.decoding.js_literal import literal_at

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(JSON, max_size=3))
def test_json_reads_as_itself(value):
    assert literal_at(json.dumps(value), 0) == value


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("{name: 'Bob\\'s \\x41', 2: `b`, price: .5,}; rest()", {"name": "Bob's A", "2": "b", "price": 0.5}),
        ("{/* a */ url: 'http://a.test', // b }\n sale: !0}", {"url": "http://a.test", "sale": True}),
        ("{on: function (a, b) { return [a, '}'] }, price: 9}", {"on": None, "price": 9}),
        (
            "{price: 1299 / 100, name: a ? 'b' : 'c', sku: `${id}`}",
            {"price": None, "name": None, "sku": None},
        ),
        ("{id, ...rest, show(a, b) { c() }, [key]: (1, 2), price: 9}", {"[None]": None, "price": 9}),
        ("[1, , undefined, [2].map(f), {a: 3}]", [1, None, None, None, {"a": 3}]),
        ("{price: 9", None),
        ("[" * 100_000, None),
    ],
    ids=range(8),
)
def test_what_needs_no_running_is_read(source, value):
    assert literal_at(source, 0) == value
