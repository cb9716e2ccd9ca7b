"""Which parts of a shop's URL choose the page, and which only say how the visitor got there."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from urllib.parse import unquote, unquote_plus

from crawler.extract.words import any_word
from crawler.urls import without_keys, without_tracking

# For what depends on an address alone. A menu's links are on every page, and each is asked about many times.
remembered = lru_cache(maxsize=2048)


def _any_of(*lists: str) -> re.Pattern[str]:
    return re.compile(any_word(*lists), re.IGNORECASE)


CATEGORY = _any_of("urls.category")
LOCALE = re.compile(rf"{any_word('urls.locale')}|\w*(?:currenc|language|locale)\w*", re.IGNORECASE)
QUERY = _any_of("urls.query")
_VIEW = _any_of("urls.view")
_ORDER = re.compile(r"sort|order|^dir$|limit|per_?page|page_?size|view|mode|display", re.IGNORECASE)
_PAGE = _any_of("urls.page", "urls.page_parameter", "urls.offset")
_VARIANT = _any_of("product_names.variant_parameter")
_ROUTE = re.compile(r"route|_route_|main_page|controller|dispatch|rt|cl|_a|module|option|fc", re.IGNORECASE)
_ID = re.compile(r"(?:\w*[_-]|p|product|prod|item|art|an)?(?:id|sku|code|no|nr)|id_\w+|p|product|item", re.I)
_OF_A_VISIT = re.compile(
    r"(?i)(?:search|query|req(?:uest)?|sess(?:ion)?|track(?:ing)?|click|visit|impression)[_-]"
)
_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cfm|cgi|do)$", re.IGNORECASE)
_HTML = re.compile(r"\.html?$")
_PATH = re.compile(r"(?=/|.*\.html$|.*/.*/\d)/?[a-zA-Z]+(?:/[\w.-]+)+")
_LIST_PAGE = _any_of("urls.list_page")
_ACTION = _any_of("urls.action")
_BASKET = _any_of("urls.basket")
_VERB = re.compile(r"(?:add|remove|delete|update|clear|save|set|switch|toggle)(?:product|item)?", re.I)
_COMMAND = re.compile(
    r"action|act|do|task|fnc|_?wpnonce|form_key|uenc|\w*csrf\w*|security_?token", re.IGNORECASE
)
_SETTER = re.compile(r"(?:set|change|switch|submit|toggle)[_A-Z-]|Submit[A-Z]")
_REVIEWS = _any_of("urls.reviews")
_REVIEW_SCRIPT = re.compile(r"(?:\w+_)?reviews?(?:_\w+)?", re.IGNORECASE)
_SECTION_DEPTH = 2  # a language, and the section
_READING = re.compile(r"view|show|list|browse|display|search|detail|product|categor", re.IGNORECASE)
_PRODUCT_FOLDER = _any_of("urls.product", "urls.shop_folder")
# Not any two letters, since /tv/ and /pc/ are categories.
_LANGUAGE = re.compile(
    "(?:ar|at|au|be|bg|br|ca|ch|cn|cs|cz|da|de|dk|el|en|es|et|eu|fi|fr|gb|gr|he|hr|hu|id|ie|it|ja|jp|ko|kr|lt|lv"
    "|mx|nb|nl|no|nz|pl|pt|ro|ru|se|sk|sl|sr|sv|th|tr|ua|uk|us|vi|zh)(?:[-_][a-zA-Z]{2,4})?"
)


def parameters(url: str) -> dict[str, str]:
    """A path within a parameter gives those that it stands for. See `_in_path`."""
    return dict(_parameters(url)) if "?" in url else {}


@remembered
def _parameters(url: str) -> dict[str, str]:
    named: dict[str, str] = {}
    for name, _, value in (pair.partition("=") for pair in _query(url)):
        name, value = unquote_plus(name), unquote_plus(value)
        named |= _in_path(name, value) or {name: value}
    return named


def _in_path(name: str, value: str) -> dict[str, str]:
    """`s=search/index/cid/3.html` is how a shop with no rewriting spells `route=search/index&cid=3`."""
    if not (len(name) == 1 and _PATH.fullmatch(value)):
        return {}
    parts, named = value.removesuffix(".html").strip("/").split("/"), {}
    while len(parts) > 2 and (parts[-1].isdigit() or QUERY.fullmatch(parts[-2])):
        *parts, key, named[key] = parts
    return {"route": "/".join(parts), **named}


def segments(url: str) -> list[str]:
    return _segments(url).copy()


@remembered
def _segments(url: str) -> list[str]:
    path = url.partition("#")[0].partition("?")[0].partition("://")[2].partition("/")[2]
    return [segment for segment in unquote(path).split("/") if segment]


def without(url: str, is_dropped: Callable[[str], object]) -> str:
    """The URL less some parameters, chosen by name, and otherwise as it was written."""
    pairs = ((pair, *map(unquote_plus, pair.partition("=")[::2])) for pair in _query(url))
    kept = [pair for pair, name, value in pairs if _in_path(name, value) or not is_dropped(name)]
    return url.partition("#")[0].partition("?")[0] + ("?" + "&".join(kept) if kept else "")


def route_words(url: str) -> list[str]:
    """What names the kind of page: the segments of the path, or of a parameter such as `route=blog/post`."""
    routes = [value for name, value in parameters(url).items() if _ROUTE.fullmatch(name)]
    path = [re.sub(r"\.\w{2,4}$", "", segment) for segment in segments(url)]
    return path + [word for route in routes for word in re.split(r"[/.|]", route)]


@remembered
def language_of(url: str) -> str | None:
    """The `de` of /de/kettles."""
    first = next(iter(segments(url)), "")
    return first if _LANGUAGE.fullmatch(first) else None


@remembered
def changes_state(url: str) -> bool:
    """Whether asking for it could change a cart, a wish list, a comparison, a currency or a login."""
    named, route = parameters(url), route_words(url)
    if any(map(_ACTION.fullmatch, (*route, *named))) or any(map(_SETTER.match, named)):
        return True
    if any(_COMMAND.fullmatch(name) and value and not _READING.match(value) for name, value in named.items()):
        return True
    return any(map(_BASKET.fullmatch, route)) and any(map(_VERB.fullmatch, (*route, *named)))


def chooses_page(name: str) -> bool:
    """Whether a parameter is of a kind that listings need, as against a filter."""
    return bool(CATEGORY.fullmatch(name) or LOCALE.fullmatch(name) or _ROUTE.fullmatch(name))


@remembered
def plain_listing(url: str) -> str:
    """A listing's address less its sort order, page size and the filters that have a usual name."""
    return without(without_tracking(url), is_view)


def is_view(name: str) -> bool:
    """Whether it names a sort order, a page size or one of the usual filters."""
    return bool(_VIEW.fullmatch(name)) and not chooses_page(name)


def without_variant(url: str) -> str:
    return without(url, _VARIANT.fullmatch)


@remembered
def is_scripted(url: str) -> bool:
    """Whether its path is only a script's, so that its parameters must name the page."""
    return not segments(url) or bool(_SCRIPT.search(segments(url)[-1]))


def sections(url: str) -> list[str]:
    """The words that say which part of a site a page is in. A last segment does only if it names a script."""
    route, path = route_words(url), segments(url)
    return route if is_scripted(url) else route[: len(path) - 1][:_SECTION_DEPTH] + route[len(path) :]


def is_about_reviews(url: str) -> bool:
    """Such a page shows a product's name, picture and price, and yet is not the product's."""
    words = route_words(url)
    return any(map(_REVIEWS.fullmatch, words)) or any(
        map(_REVIEW_SCRIPT.fullmatch, words if is_scripted(url) else ())
    )


def names_category(url: str) -> bool:
    """Whether a script's parameters name a category, and no product in it."""
    names = parameters(url)
    if not (any(map(CATEGORY.fullmatch, names)) and all(map(chooses_page, names))):
        return False
    return is_scripted(url) or bool(_LIST_PAGE.fullmatch(segments(url)[-1]))


def is_filtered(url: str) -> bool:
    """Whether a listing's address narrows it, and does not merely sort or page it."""
    names = parameters(without_tracking(url))
    return not all(chooses_page(name) or is_id(name) or _ORDER.search(name) for name in names)


@remembered
def same_page(url: str) -> str:
    """Equal for the spellings of one address."""
    named = sorted(pair for pair in parameters(url).items() if not LOCALE.fullmatch(pair[0]))
    return f"{'/'.join(segments(url))} {named}"


def without_context(links: Sequence[str], listing: str, ignored: Collection[str] = ()) -> list[str]:
    """The links of one listing's cards, less what they say of that listing: its words, page or category.

    `ignored` are parameters that the shop's canonical links have been seen to drop.
    """
    asked = parameters(listing)
    shared = Counter(pair for link in set(links) for pair in parameters(link).items())
    pages = {tuple(segments(link)) for link in links}

    def plain(link: str) -> str:
        own = parameters(link)
        keys = own.keys() - parameters(without_keys(link, listing)).keys()
        is_named_by_path = not is_scripted(link)

        def is_context(name: str) -> bool:
            if name in keys or _ROUTE.fullmatch(name) or LOCALE.fullmatch(name) or is_id(name):
                return False
            if _OF_A_VISIT.match(name) and _ID.fullmatch(name):
                return True
            if name in ignored or _VARIANT.fullmatch(name) or asked.get(name) == own[name]:
                return True
            if CATEGORY.fullmatch(name) or QUERY.fullmatch(name) or _PAGE.fullmatch(name):
                return is_named_by_path or any(map(is_id, own))
            return is_named_by_path and len(pages) > 1 and shared[name, own[name]] == len(set(links))

        return without(link, is_context)

    return [plain(link) if "?" in link else link for link in links]


def is_below(url: str, category: str) -> bool:
    """Whether an address goes on from a category's: /kitchen/kettles, or `path=20_27` from `path=20`."""
    own, named = parameters(category), parameters(url)
    if paths := [name for name in own if CATEGORY.fullmatch(name)]:
        return any(re.match(rf"{re.escape(own[name])}[_/,]", named.get(name, "")) for name in paths)
    path, above = _segments(url), _segments(category)
    return 0 < len(above) < len(path) and path[: len(above)] == [_HTML.sub("", each) for each in above]


def is_id(name: str) -> bool:
    is_of_another_thing = CATEGORY.fullmatch(name) or LOCALE.fullmatch(name) or _OF_A_VISIT.match(name)
    return bool(_ID.fullmatch(name)) and not is_of_another_thing


def product_part(url: str) -> str:
    """The part of a product's address that no way to it changes: its last segment, and its ids."""
    ids = sorted(value for name, value in parameters(url).items() if is_id(name))
    return " ".join([*segments(url)[-1:], *ids])


def may_hold_context(url: str) -> bool:
    """Whether a product's address has a folder or a parameter that another link to it could lack."""
    folders = segments(url)[:-1]
    if not all(_PRODUCT_FOLDER.fullmatch(each) or _LANGUAGE.fullmatch(each) for each in folders):
        return True
    return not all(
        is_id(name) or _ROUTE.fullmatch(name) or LOCALE.fullmatch(name) for name in parameters(url)
    )


def _query(url: str) -> list[str]:
    return [pair for pair in url.partition("#")[0].partition("?")[2].split("&") if pair]
