"""One line of text from an element or from a string of markup, and how alike two such lines are."""

import html
import re
import unicodedata
from functools import lru_cache

from selectolax.lexbor import LexborNode

MAX_LINE = 2_000

_ALIKE = 0.7  # two names of one product differ by a brand or a size, but by little else

_TAG = re.compile(r"<(?:/?[a-zA-Z]|!--)[^<>]{0,500}>")
# JSON escapes can spell control characters and lone surrogates, which databases refuse.
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\ud800-\udfff]")
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def squeeze(text: str) -> str:
    return " ".join(text.split())


def storable(text: str) -> str:
    return text if text.isprintable() else _UNSTORABLE.sub("", text)


def plain(markup: str) -> str:
    """A short value without its tags and entities, which templates often encode twice."""
    line = markup.strip()[:MAX_LINE]
    if "<" in line:
        line = _TAG.sub(" ", line) if "</" in line or "<br" in line else line
    if "&" in line and ";" in line:
        line = html.unescape(html.unescape(line))
    return squeeze(storable(line))


def text_of(element: LexborNode) -> str:
    return squeeze(element.text())


def words(text: str) -> list[str]:
    """The words of a name or a URL, in lower case and without accents."""
    text = text[:MAX_LINE].casefold()
    return _WORD.findall(text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def share_in(part: str, whole: str) -> float:
    """The share of one text's words that another holds too."""
    wanted = _word_set(part[:MAX_LINE])
    return len(wanted & _word_set(whole[:MAX_LINE])) / len(wanted) if wanted else 0.0


@lru_cache(maxsize=64)  # a page's name and titles are compared many times
def _word_set(text: str) -> frozenset[str]:
    return frozenset(words(text))


def are_alike(one: str, other: str) -> bool:
    """Whether two names are of one thing. The second may be cut short."""
    return max(share_in(one, other), share_in(other, one)) >= _ALIKE or opens_with(one, other)


def opens_with(name: str, start: str) -> bool:
    """By their letters alone, since a name may be cut in the middle of a word."""
    letters = "".join(words(start))
    return bool(letters) and "".join(words(name)).startswith(letters)
