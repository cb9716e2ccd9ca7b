import enum
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path
from typing import Any, NamedTuple

import attrs
import msgpack
import pytest
import scrapy
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.frontier.values import pack, unpack


class Book(scrapy.Item):
    title = scrapy.Field()
    extra = scrapy.Field()


@dataclass(frozen=True, slots=True)
class Frozen:
    content: Any


@dataclass
class Price:
    cents: int
    notes: Any = field(init=False, default=None)

    def __post_init__(self):
        self.cents *= 100


@attrs.define
class Tagged:
    _content: Any
    tags: list = attrs.field(converter=lambda tag: [tag])


class Pair(NamedTuple):
    left: Any
    right: Any


class Colour(enum.StrEnum):
    RED = "red"


class Access(enum.Flag):
    READ = 1
    WRITE = 2


keys = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.integers(min_value=2**64),
    st.floats(allow_nan=False),
    st.text(st.characters(exclude_categories=())),
    st.binary(),
    st.decimals(allow_nan=False),
    st.datetimes(timezones=st.sampled_from([None, UTC])).map(lambda moment: moment.replace(fold=0)),
    st.dates(),
    st.times().map(lambda moment: moment.replace(fold=0)),
    st.timedeltas(),
    st.uuids(),
    st.sampled_from([Colour.RED, Access.READ | Access.WRITE, Path("a/b"), (1, "key")]),
)


def containers(inner):
    lists, dicts = st.lists(inner, max_size=3), st.dictionaries(keys, inner, max_size=3)
    return st.one_of(
        lists,
        lists.map(tuple),
        lists.map(lambda values: deque(values, 5)),
        dicts,
        dicts.map(OrderedDict),
        dicts.map(lambda values: defaultdict(list, values)),
        st.lists(st.text(), max_size=3).map(Counter),
        st.sets(keys, max_size=1),
        st.frozensets(keys, max_size=1),
        st.builds(Book, extra=inner),
        st.builds(Frozen, inner),
        st.builds(Price, st.integers()),
        st.builds(Tagged, inner, st.text()),
        st.builds(Pair, inner, inner),
    )


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.recursive(keys, containers, max_leaves=8))
def test_a_value_comes_back_equal_and_of_the_same_types(value):
    restored = unpack(pack(value))
    assert restored == value
    assert repr(restored) == repr(value)


def test_what_could_not_come_back_is_refused_when_it_is_packed():
    @dataclass
    class Local:
        pass

    loop = Book()
    loop["extra"] = loop
    for value, cause in [
        (scrapy.Selector(text="<p>"), "a Selector cannot be stored"),
        (len, "cannot be stored"),
        (defaultdict(lambda: 1), "a defaultdict of"),
        (Local(), "inside a function"),
        (loop, "contains itself"),
    ]:
        with pytest.raises((TypeError, ValueError), match=cause):
            pack({"key": value})


@pytest.mark.parametrize("code", [100, 101, 102])
@pytest.mark.parametrize("name", ["pathlib:Path", "builtins:print", "module_not_imported:Item"])
def test_unpacking_calls_nothing_but_a_known_class_of_the_right_kind(code, name):
    with pytest.raises(ValueError, match="of the right kind"):
        unpack(msgpack.packb(msgpack.ExtType(code, msgpack.packb([name, {}]))))


def test_scrapy_playwrights_page_methods_come_back():
    method = pytest.importorskip("scrapy_playwright.page").PageMethod("click", "#more", timeout=500)

    assert vars(unpack(pack(method))) == vars(method)
