"""The words of an alert: who has undercut the user, what went wrong, and the changes that matter most."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import quote

from crawler.store.changes import LABELS, Change, Trouble
from crawler.store.changes.text import describe
from crawler.urls import without_secrets
from crawler.watch.columns import Cells
from crawler.watch.compared import ComparedProduct
from crawler.watch.lists import WatchLists
from crawler.watch.sellers import Sellers
from crawler.watch.undercuts import Undercut
from crawler.wording import counted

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
_UNDERCUTS_LISTED = 50
_LONGEST_TEXT = 70
_LONGEST_REASON = 200

# Chat services read mentions, links and emphasis even in plain text, and Apprise leaves those as they are.
_LOOKALIKES = str.maketrans("<>@[]*`~|", "‹›＠［］∗'∼¦")
_EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_KEPT_IN_URL = "%/:?#&=+,;!$'()"


@dataclass(frozen=True)
class News:
    changes: Sequence[Change]
    troubles: Sequence[Trouble]
    undercuts: Sequence[Undercut]
    lists: WatchLists
    sellers: Sellers
    compared: Sequence[ComparedProduct] = ()

    def cells_of(self, change: Change) -> Cells:
        """The cells of the list's row that has the product's address, or else its code."""
        found = (
            row.cells
            for row in self.compared
            for each in row.prices
            if each.product_url == change.url and change.variant in (None, each.variant)
        )
        return self.lists.cells_of(change.url, change.variant) or next(found, {})


class _Section(NamedTuple):
    heading: str
    entries: list[str]
    total: int  # of all, listed or not

    def text(self, most: int) -> str:
        lines = self.entries[:most]
        if lines and (more := self.total - len(lines)):
            lines.append(f"and {counted(more, 'more product')}")
        return "\n".join([self.heading, *lines])


def title(job: str, news: News) -> str:
    counts = Counter(change.kind for change in news.changes if not change.reviews)
    parts = [f"{counts[kind]:,} {word}" for kind, (word, _) in _KINDS.items() if counts[kind]]
    if reviews := sum(change.reviews or 0 for change in news.changes):
        parts.append(counted(reviews, "new review"))
    if news.troubles:
        parts.insert(0, counted(len(news.troubles), "incomplete run"))
    if news.undercuts:
        parts.insert(0, f"undercut on {len(news.undercuts):,}")
    return f"Price watch{'' if job == 'default' else f' {job}'}: {', '.join(parts)}"


def body(news: News, fits: Callable[[str], bool]) -> str:
    """Lists as many changes as fit, and counts the rest. Undercut products are the last to be cut."""
    entries = [_undercut(each, news) for each in news.undercuts[:_UNDERCUTS_LISTED]]
    leading = _Section(f"Undercut: {len(news.undercuts):,}", entries, len(news.undercuts))
    warnings = [*map(_trouble, news.troubles[-_TROUBLES_LISTED:])]
    if news.sellers.tied_prices:
        warnings += [_inert(each, _LONGEST_REASON) or "" for each in news.sellers.notices]
    sections = list(_sections(news))
    longest = max((len(each.entries) for each in sections), default=0)
    for most in range(len(entries) + longest, -1, -1):
        rest = (each.text(max(most - len(entries), 0)) for each in sections)
        text = "\n\n".join(filter(None, [leading.text(most) if entries else "", "\n".join(warnings), *rest]))
        if fits(text):
            break
    return text


def _sections(news: News) -> Iterator[_Section]:
    for kind, (_, most) in _KINDS.items():
        if changes := [change for change in news.changes if change.kind == kind]:
            changes.sort(key=lambda change: (bool(change.doubt), change.percent or 0))
            count = sum(change.reviews or 0 for change in changes) if kind == "new_reviews" else len(changes)
            entries = [_change(each, news) for each in changes[:most]]
            yield _Section(f"{LABELS[kind]}: {count:,}", entries, len(changes))


def _change(change: Change, news: News) -> str:
    texts = {name: _inert(getattr(change, name)) for name in ("name", "variant", "variant_name", "doubt")}
    line = f"{describe(replace(change, **texts))} at {_inert(change.shop)}"  # type: ignore[arg-type]
    return _entry(line, news.lists.in_brief(news.cells_of(change)), [change.url])


def _undercut(undercut: Undercut, news: News) -> str:
    product, rivals = undercut
    prices = (
        f"{each.price:.2f} {each.currency} at {_inert(news.sellers.name(each.shop))}" for each in rivals
    )
    line = f"{_inert(rivals[0].name) or ''}  {', '.join(prices)}, below our {product.our_price:.2f}"
    return _entry(line, news.lists.in_brief(product.cells), [each.url for each in rivals])


def _entry(line: str, cells: Sequence[tuple[str, str]], urls: Sequence[str]) -> str:
    row = ", ".join(f"{_inert(name)}: {_inert(text)}" for name, text in cells)
    links = (quote(without_secrets(url), safe=_KEPT_IN_URL) for url in urls)
    return "\n  ".join(filter(None, [f"• {line}", row, *links]))


def _trouble(trouble: Trouble) -> str:
    reason = _inert(without_secrets(trouble.reason), _LONGEST_REASON)
    return f"The run of {trouble.run.started:%Y-%m-%d %H:%M} UTC may have missed changes: {reason}."


def _inert(text: str | None, longest: int = _LONGEST_TEXT) -> str | None:
    """The text as one short line that no chat service takes for markup or a mention."""
    if text is None:
        return None
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    line = _EMPHASIS.sub("＿", line.translate(_LOOKALIKES))
    return f"{line[: longest - 1]}…" if len(line) > longest else line
