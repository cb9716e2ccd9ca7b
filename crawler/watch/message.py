"""The words of an alert: what went wrong first, then the changes that matter most."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from crawler.store.change_text import describe
from crawler.store.changes import LABELS, Change, Trouble
from crawler.urls import without_secrets
from crawler.watch.lists import WatchLists

# For each kind, in the order of a message: how the title counts it, and how many of it are listed at most.
_KINDS = {
    "repriced": ("repriced", 50),
    "sold_out": ("sold out", 20),
    "restocked": ("restocked", 20),
    "vanished": ("vanished", 20),
    "unlisted": ("unlisted", 20),
    "unpriced": ("without a price", 20),
    "priced": ("priced again", 20),
    "new": ("new", 5),
    "new_reviews": ("reviewed", 5),
}
_TROUBLES_LISTED = 5
_CELLS_SHOWN = 3
_LONGEST_TEXT = 70
_LONGEST_REASON = 200

# Chat services read mentions, links and emphasis even in plain text, and Apprise leaves those as they are.
_LOOKALIKES = str.maketrans("<>@[]*`~|", "‹›＠［］∗'∼¦")
_EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_KEPT_IN_URL = "%/:?#&=+,;!$'()"


def title(job: str, changes: Sequence[Change], troubles: Sequence[Trouble]) -> str:
    counts = Counter(change.kind for change in changes if not change.reviews)
    parts = [f"{counts[kind]:,} {word}" for kind, (word, _) in _KINDS.items() if counts[kind]]
    if reviews := sum(change.reviews or 0 for change in changes):
        parts.append(f"{reviews:,} new review{'s' * (reviews > 1)}")
    if troubles:
        parts.insert(0, f"{len(troubles)} incomplete run{'s' * (len(troubles) > 1)}")
    return f"Price watch{'' if job == 'default' else f' {job}'}: {', '.join(parts)}"


def body(changes: Sequence[Change], troubles: Sequence[Trouble], lists: WatchLists, *, room: int) -> str:
    """Lists as many changes as fit in `room` characters, and counts the rest."""
    by_kind = {kind: [change for change in changes if change.kind == kind] for kind in _KINDS}
    by_kind["repriced"].sort(key=lambda change: change.percent or 0)
    entries = {
        kind: [_entry(each, lists) for each in its[: _KINDS[kind][1]]] for kind, its in by_kind.items()
    }
    opening = [_trouble(each) for each in troubles[-_TROUBLES_LISTED:]]
    for most in range(max(map(len, entries.values())), -1, -1):
        sections = [_section(kind, its, entries[kind][:most]) for kind, its in by_kind.items() if its]
        text = "\n\n".join(filter(None, ["\n".join(opening), *map("\n".join, sections)]))
        if len(text) <= room:
            break
    return text


def _section(kind: str, changes: Sequence[Change], entries: Sequence[str]) -> Iterator[str]:
    count = sum(change.reviews or 0 for change in changes) if kind == "new_reviews" else len(changes)
    yield f"{LABELS[kind]}: {count:,}"
    yield from entries
    if entries and (more := len(changes) - len(entries)):
        yield f"and {more:,} more product{'s' * (more > 1)}"


def _entry(change: Change, lists: WatchLists) -> str:
    texts = {name: _inert(getattr(change, name)) for name in ("name", "variant", "variant_name")}
    lines = [f"• {describe(replace(change, **texts))} at {_inert(change.shop)}"]  # type: ignore[arg-type]
    if cells := list(lists.cells_of(change.url, change.variant).items())[:_CELLS_SHOWN]:
        lines.append(", ".join(f"{_inert(name)}: {_inert(text)}" for name, text in cells))
    lines.append(quote(without_secrets(change.url), safe=_KEPT_IN_URL))
    return "\n  ".join(lines)


def _trouble(trouble: Trouble) -> str:
    reason = _inert(without_secrets(trouble.reason), _LONGEST_REASON)
    return f"The run of {trouble.run.started:%Y-%m-%d %H:%M} UTC may have missed changes: {reason}."


def _inert(text: str | None, longest: int = _LONGEST_TEXT) -> str | None:
    """One short line that no service takes for markup or a mention."""
    if text is None:
        return None
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    line = _EMPHASIS.sub("＿", line.translate(_LOOKALIKES))
    return f"{line[: longest - 1]}…" if len(line) > longest else line
