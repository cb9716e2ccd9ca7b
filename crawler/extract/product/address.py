"""A product's one address. Two rows for one product are a blemish; one row for two is lost data."""

import re
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

from crawler.extract.addresses.paths import LISTING_PATH
from crawler.extract.document import Document
from crawler.extract.values.text import words
from crawler.extract.words import any_word
from crawler.items import Product
from crawler.urls import without_tracking

_VARIANT = re.compile(any_word("product_names.variant_parameter"), re.IGNORECASE)
_VARIANT_AFTER_ID = re.compile(r"^(\d+-)\d+-(?=\w)")  # /1-21-kettle.html is a variant of /1-kettle.html
# A box of recent reviews links to such a page, whose canonical link is to itself.
_PAGE_OF_REVIEWS = re.compile(r"/(?:comment|review)s?-page-\d+(?=/?(?:\?|\Z))")
_IDENTITY = re.compile(r"(?:\w*[_-]|p|product|prod|item|art)?(?:id|sku|code|no|nr)|p|product|item|article")


_SHORTEST_ID = 4  # a shorter number is in many an address by chance
_MAY_BE_MISSING = 0.25  # of a name's words: slugs drop "the" and "with"


def variant_parameters(url: str) -> dict[str, str]:
    query = url.partition("#")[0].partition("?")[2]
    return {key: value for key, value in parse_qsl(query) if _VARIANT.fullmatch(key)}


def with_query(url: str, query: str) -> str:
    """A page's address with these parameters in place of any that choose a variant."""
    address, _, own = without_tracking(url).partition("?")
    kept = [pair for pair in own.split("&") if pair and not _VARIANT.fullmatch(pair.partition("=")[0])]
    return f"{address}?{'&'.join([*kept, query])}"


def variant_address(url: str, chosen: dict[str, str]) -> str:
    """A product's address with a variant chosen, spelt alike whatever the order of the parameters."""
    if not chosen or chosen.items() <= dict(parse_qsl(url.partition("?")[2])).items():
        return url
    return with_query(url, urlencode(sorted(chosen.items())))


def product_address(document: Document, product: Product) -> str:
    """The address of the whole product, whichever variant's page this is."""
    own, declared = (
        _PAGE_OF_REVIEWS.sub("", without_tracking(each or "")) for each in (document.url, document.canonical)
    )
    try:
        page, canonical = urlsplit(own), urlsplit(declared)
    except ValueError:
        return own
    if canonical.netloc.lower().removeprefix("www.") == document.host and _same(page, canonical, product):
        return canonical._replace(scheme=page.scheme).geturl()
    if product.offers or "/products/" in page.path:
        kept = [pair for pair in page.query.split("&") if not _VARIANT.fullmatch(pair.partition("=")[0])]
        if any(kept) or "/products/" in page.path or _names_product(_segments(page)[-1], product):
            return page._replace(query="&".join(kept)).geturl()
    return own


def _same(page: SplitResult, canonical: SplitResult, product: Product) -> bool:
    here, there = _segments(page), _segments(canonical)
    asked, kept = dict(parse_qsl(page.query)), dict(parse_qsl(canonical.query))
    identities = {key for key in asked if _IDENTITY.fullmatch(key.lower())}
    if any(kept[key] != asked[key] for key in identities & kept.keys()):
        return False
    if identities & kept.keys() and not identities - kept.keys():
        return True
    whole = " ".join([*there, *kept.values()])
    if there[-1] == here[-1]:
        dropped = {key for key in asked.keys() - kept.keys() if not _VARIANT.fullmatch(key)}
        if not dropped:
            return bool(there[-1]) and (
                there == here or not there[-1].isdigit() or _names_product(whole, product)
            )
        # product.php?id=7 is not product.php, but /blue-mug?sort=new is /blue-mug.
        by_path = re.search(r"\d", there[-1]) or there[-2:-1] in (["products"], ["product"], ["p"])
        return _names_product(whole, product) or bool(by_path and not dropped & identities)
    numbers = [word for word in words(" ".join(here)) if re.search(r"\d{2}", word)]
    numbers += [asked[key].lower() for key in identities]
    if (
        numbers
        and len(numbers[-1]) >= _SHORTEST_ID
        and numbers[-1] in words(whole)
        and there != here[: len(there)]
    ):
        return True
    if _VARIANT_AFTER_ID.sub(r"\1", here[-1]) == there[-1]:
        return True
    # A page that has a name of its own was copied from the other product, canonical link and all.
    is_copy = _names_product(here[-1], product) and not set(words(here[-1])) <= {*words(whole), "html"}
    is_sibling = len(here[-1]) == len(there[-1]) and bool(re.search(r"\d", here[-1]))
    is_category = there == here[: len(there)] and not here[-1].isalpha()
    return _names_product(whole, product) and not (
        is_copy or is_sibling or is_category or LISTING_PATH.search(canonical.path)
    )


def _segments(url: SplitResult) -> list[str]:
    segments = unquote(url.path).lower().strip("/").split("/")
    return segments[:-1] if len(segments) > 1 and segments[-1].startswith("ref=") else segments


def _names_product(address: str, product: Product) -> bool:
    """Whether an address holds the product's SKU, or most of its name with every number in that."""
    held = words(address)
    sku = words(product.sku or "")
    if len("".join(sku)) >= _SHORTEST_ID and f" {' '.join(sku)} " in f" {' '.join(held)} ":
        return True
    name = words(product.name or "")
    missing = [word for word in name if word not in held]
    return (
        bool(name) and len(missing) < _MAY_BE_MISSING * len(name) and all(word.isalpha() for word in missing)
    )
