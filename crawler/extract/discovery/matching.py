"""Our own search, for a shop whose robots.txt forbids its own."""

import re

from crawler.extract.addresses import url_parts
from crawler.extract.values.text import words
from crawler.extract.words import any_word

_SEARCH = re.compile(any_word("urls.search"), re.IGNORECASE)
_PLURAL = re.compile(r"(?<=\w{3})(?:(?<=[sxzh])es|(?<!s)s)$")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")  # Thai, Japanese and Chinese


def matches(query: str, text: str) -> bool:
    """Whether each word of the query starts a word of the text, whatever their case and accents."""
    held = " " + " ".join(words(text))
    stems = (_PLURAL.sub("", word) for word in words(query))
    return all((stem if _UNSPACED.match(stem) else f" {stem}") in held for stem in stems)


def address_matches(query: str, url: str) -> bool:
    """By the product's name in it, since a folder such as /kettles/ also holds descalers."""
    named = [
        segment
        for segment in url_parts.segments(url)
        if not re.fullmatch(r"[^\W_]*\d[^\W_]*(?:\.\w+)*", segment)
    ]
    return matches(query, "".join(named[-1:]).replace("_", " "))


def searched_words(url: str) -> str | None:
    """What a search's URL asks for."""
    for name, value in url_parts.parameters(url).items():
        if url_parts.QUERY.fullmatch(name) and words(value) and not re.fullmatch("[01]", value):
            return value
    *folders, last = ["", *url_parts.segments(url)]
    # The kind of thing that is sought may stand between, as in /search/products/kettle.
    is_after_a_kind = len(folders) > 2 and _SEARCH.fullmatch(folders[-2]) and not last.isdigit()
    return (
        last if folders and (is_after_a_kind or _SEARCH.fullmatch(folders[-1])) and "?" not in url else None
    )


def filters_of(search: str) -> list[str]:
    """The parameters by which a search's URL narrows it, besides its words."""
    address, _, query = search.partition("?")
    others = (pair for pair in query.split("&") if not url_parts.QUERY.fullmatch(pair.partition("=")[0]))
    return [pair for pair in others if pair.partition("=")[2] and url_parts.is_filtered(f"{address}?{pair}")]


def without_searched_words(line: str, url: str) -> str:
    """A notice repeats the query, whose words are not the shop's: 'No results for "bag"'."""
    query = searched_words(url)
    return line.replace(query.lower(), " ") if query and len(query) > 2 else line


def home_of(search: str) -> str:
    """The home page of a search's shop, which may lie in a language's folder or in one of its own."""
    parts = search.partition("?")[0].split("/")
    ends = [place for place, part in enumerate(parts) if place > 2 and _SEARCH.fullmatch(part)]
    return "/".join(parts[: max(3, min(ends, default=len(parts) - 1))]) + "/"
