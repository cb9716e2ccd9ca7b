"""Writes rules into the text of a rules file, and keeps the rest of it as the user left it."""

from collections.abc import Iterable, MutableMapping
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import InlineTable, Item, Table, Whitespace

from crawler.extract.rules.file import VERSION, parse_file, shop_name
from crawler.extract.rules.teaching import Lesson
from crawler.extract.rules.teaching.places import Written

_Table = MutableMapping[str, Any]


def with_lessons(text: str, shop: str, lessons: Iterable[Lesson]) -> str:
    """`text` must be a sound rules file. A rule takes the place of the shop's own for the same key."""
    mark, is_crlf = "\ufeff" * text.startswith("\ufeff"), "\r\n" in text
    text = text.removeprefix(mark).replace("\r\n", "\n").replace("\r", "\n")
    document = tomlkit.parse(text if text.strip() else f"version = {VERSION}\n")
    section = parse_file(text).section_for(f"http://{shop}") or shop
    for lesson in lessons:
        shops = _table(document, _spelt(document, "shop"), has_header=False)
        host = next((each for each in shops if shop_name(_as_url(each)) == section), section)
        tables = _table(shops, host, has_header=False)
        table = _table(tables, _spelt(tables, lesson.field.table), has_header=True)
        _put(table, _spelt(table, lesson.field.key), toml_of(lesson.written))
    if (key := _spelt(document, "version")) in document:
        document[key] = VERSION
    changed = tomlkit.dumps(document)
    parse_file(changed)  # it may have outgrown the limit, or have a rule that the new one does not go with
    return mark + (changed.replace("\n", "\r\n") if is_crlf else changed)


def toml_of(written: Written | list[Written]) -> Item:
    if isinstance(written, str):
        return tomlkit.string(
            written, literal='"' in written and "'" not in written and written.isprintable()
        )
    if isinstance(written, list):
        return tomlkit.value(f"[{', '.join(toml_of(each).as_string() for each in written)}]")
    pairs = (f"{key} = {toml_of(value).as_string()}" for key, value in written.items())
    return tomlkit.value(f"{{ {', '.join(pairs)} }}")


def _as_url(host: str) -> str:
    return host if "://" in host else f"http://{host.strip()}"


def _spelt(table: _Table, key: str) -> str:
    """As the file spells it, since case does not count there."""
    return next((each for each in table if each.lower() == key.lower()), key)


def _table(parent: _Table, key: str, *, has_header: bool) -> _Table:
    if key not in parent:
        is_inline = isinstance(parent, InlineTable)
        _put(parent, key, tomlkit.inline_table() if is_inline else tomlkit.table(not has_header))
    table: _Table = parent[key]
    return table


def _put(table: _Table, key: str, item: Item) -> None:
    """A comment after a blank line is about the next table, although tomlkit keeps it in this one."""
    ending = _ending(table) if key not in table else []
    lines = takewhile(lambda place: ending[place][0] is None, reversed(range(len(ending))))
    blank = min((place for place in lines if isinstance(ending[place][1], Whitespace)), default=len(ending))
    following, ending[blank:] = ending[blank:], []
    table[key] = item
    _ending(table).extend(following)


def _ending(table: _Table) -> list[tuple[Any, Item]]:
    """The lines of the last table within this one, or else its own."""
    body = table.value.body if isinstance(table, Table) else []
    last = next((item for key, item in reversed(body) if key), None)
    return _ending(last) if isinstance(last, Table) else body
