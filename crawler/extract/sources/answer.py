"""The answer that a source is given, and ways to read it and to ask for the next."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

import orjson

from crawler.extract.context import Facts
from crawler.extract.document import Document
from crawler.extract.page import Route, UnexpectedAnswer

_MOST_DIGITS = 9


@dataclass(frozen=True, slots=True)
class Fetched:
    """A route's text. The route's URL holds all the state of the paging."""

    route: Route
    text: str
    product_url: str
    facts: Facts = field(default_factory=Facts)

    @property
    def argument(self) -> str | None:
        """What follows the source's name, as in `magento:de-DE`."""
        return self.route.source.partition(":")[2] or None

    @property
    def language(self) -> str | None:
        """The product page's, which most sources carry as their argument for answers that name none."""
        return self.argument

    def document(self, markup: str | None = None) -> Document:
        """The text as a page, or else some HTML that it carries."""
        return Document(self.text if markup is None else markup, self.route.url, facts=self.facts)

    def json(self) -> Any:
        try:
            return orjson.loads(self.text.removeprefix("\ufeff"))
        except ValueError:
            raise UnexpectedAnswer("it is not JSON") from None

    def parameter(self, name: str) -> str | None:
        return dict(_query(self.route.url)).get(name)

    def number(self, name: str, default: int) -> int:
        found = count(self.parameter(name))
        return default if found is None else found

    def then(self, changes: dict[str, object], *, is_guess: bool = False) -> list[Route]:
        return [Route(self.route.source, with_query(self.route.url, changes), is_guess=is_guess)]

    def following_url(self, name: str) -> str:
        """The address with one added to this parameter, which counts pages from 1."""
        return with_query(self.route.url, {name: self.number(name, 1) + 1})

    def next_page(self, rows: int, total: int | None, size_name: str) -> list[Route]:
        """For `page=N` paging. A first page shorter than was asked for shows the server's own limit."""
        page = self.number("page", 1)
        size = rows if page == 1 else self.number(size_name, rows)
        if not rows or (total is not None and (page - 1) * size + rows >= total):
            return []
        return self.then({size_name: size, "page": page + 1}, is_guess=total is None)

    def next_offset(self, rows: int, total: int | None, name: str) -> list[Route]:
        offset = self.number(name, 0) + rows
        has_next = rows and (total is None or offset < total)
        return self.then({name: offset}, is_guess=total is None) if has_next else []


def with_query(url: str, changes: dict[str, object]) -> str:
    kept = [(name, value) for name, value in _query(url) if name not in changes]
    return f"{url.partition('#')[0].partition('?')[0]}?{urlencode([*kept, *changes.items()], safe=':/')}"


def _query(url: str) -> list[tuple[str, str]]:
    return parse_qsl(url.partition("#")[0].partition("?")[2], keep_blank_values=True)


def at(data: Any, path: str) -> Any:
    """The value at a dotted path, or None."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def object_in(data: Any, path: str) -> dict[str, Any]:
    """The object at a path, or an empty one."""
    return found if isinstance(found := at(data, path), dict) else {}


def rows_at(data: Any, path: str, *keys: str) -> list[dict[str, Any]]:
    """The list of objects at a path, each of which must have these keys."""
    rows = at(data, path) if path else data
    if not isinstance(rows, list):
        raise UnexpectedAnswer(f"it has no list at {path}" if path else "it is not a list")
    for row in rows:
        for key in keys:
            if not isinstance(row, dict) or key not in row:
                raise UnexpectedAnswer(f"an entry has no {key}")
    return rows


def count(value: object) -> int | None:
    text = str(value) if isinstance(value, int | str) else ""
    return int(text) if text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS else None
