import json
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract import Document, extract
from crawler.extract.decoding import limits
from crawler.extract.search_form import find_search
from crawler.extract.sitemaps import UnreadableSitemap, read_sitemap
from tests.extract.markup import SHOP, grid, jsonld, page

URL = f"{SHOP}/products/kettle"
PAGES = [path.read_text() for path in sorted((Path(__file__).parent / "pages").glob("*.html"))]
ODD = [
    "\0",
    "\ud800",
    "İ",
    "²",
    "٣",
    "9" * 5000,
    "&#" + "9" * 5000 + ";",
    "NaN",
    "1e999",
    "http://[",
    "\\u0000",
]
KEYS = """@id @graph @value name sku price priceCurrency offers hasVariant itemOffered description image url
    brand aggregateRating ratingValue bestRating reviewCount availability seller priceSpecification item
    itemListElement variants handle gid centAmount fractionDigits edges target mainEntity""".split()  # noqa: SIM905

leaves = st.sampled_from([*ODD, "Copper Kettle", "#a", "4.5", "", None, True, 3, -1, 10**400, float("nan")])
types = st.sampled_from(["Product", "Offer", "ItemList", "SearchAction", "AggregateRating", 7])
data = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.builds(
            lambda kind, rest: {"@type": kind, **rest}, types, st.dictionaries(st.sampled_from(KEYS), inner)
        )
    ),
    max_leaves=12,
)


def assert_storable(html, url=URL):
    found = extract(html, url)
    text = json.dumps(asdict(found), allow_nan=False, ensure_ascii=False, default=str)
    assert "\\u0000" not in text.encode().decode().replace("\\\\", "")
    if product := found.product:
        assert product.price is None or 0 < product.price < 10**12
        assert product.rating is None or 0 < product.rating <= 5
        assert product.review_count is None or 0 <= product.review_count < 2**31


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: "x" * (limits.MAX_CHARACTERS + 1), "16,000,000 characters"),
        (lambda: "<br>" * (limits.MAX_TAGS + 1), "200,000 tags"),
        (lambda: "<div>" * 2_000 + "</div>" * 2_000, "1,000 levels"),
        (lambda: "<div></x>" * 90_000, "1,000 levels"),
        (lambda: "<p>" + "".join(f"<b id={n}>" for n in range(900)) + f"<p>{'x' * 50}" * 5_000, "unclosed"),
        (lambda: "<a " + " ".join(f"a{n}" for n in range(50_000)) + ">", "2,000 attributes"),
        (lambda: json.dumps({"html": "<div>" * 5_000 + "</div>"}).replace("<", "\\u003c"), "1,000 levels"),
    ],
)
def test_a_page_past_a_limit_is_refused_by_its_name(make, limit):
    found = extract(make(), URL)
    assert limit in found.obstacle
    assert (found.kind, found.product) == ("other", None)


@pytest.mark.parametrize(
    "make",
    [
        lambda: '<script type="application/ld+json">' + "[" * 100_000 + "</script>",
        lambda: '<script type="application/ld+json">' + '{"a":' * 50_000 + "</script>",
        lambda: '<script type="application/ld+json">{' + '"a" ' * 50_000 + "</script>",
        lambda: "<script>price; window.__STATE__ = " + "{a:[" * 50_000 + "</script>",
        lambda: '<div itemscope itemtype="Product" itemprop="offers">' * 900,
        lambda: jsonld([{"@type": "Product", "@id": "a", "review": [1, 2, 3]}] * 20_000),
        lambda: "<select>" + "<option>$1" * 10_000,
        lambda: "<p>" + "1," * 50_000,
        lambda: "<p>" + "$1 " * 20_000,
        lambda: f'<a href="/{"a/" * 3_000}!">{"-" * 50_000}</a>',
        lambda: "<h2>" + "page " * 20_000,
    ],
)
def test_a_hostile_page_within_the_limits_is_read(make):
    assert extract(page(f"<h1>Copper Kettle</h1><p>$40.00</p><button>Buy now</button>{make()}"), URL).product


def test_a_long_listing_is_within_the_limits():
    assert len(extract(page(grid(range(1, 2_001))), f"{SHOP}/all").product_urls) == 2_000


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS), data, max_size=8), st.booleans())
def test_any_data_gives_storable_records(fields, as_state):
    node = {"@type": "Product", "name": "Copper Kettle", "price": None, **fields}
    head = f"<script>window.__STATE__ = {json.dumps(node)}</script>" if as_state else jsonld(node)
    assert_storable(page("<h1>Copper Kettle</h1>", head))
    assert (find_search(Document(head, URL), "a") or SHOP).startswith(SHOP)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(PAGES), st.randoms(use_true_random=False), st.sampled_from([URL, "", "http://[", "\0"])
)
def test_any_damaged_page_gives_storable_records(html, random, url):
    for _ in range(8):
        start = random.randrange(len(html) + 1)
        html = (
            html[:start] + random.choice([*ODD, "", "<", '"']) + html[start + random.choice([0, 0, 3, 90]) :]
        )
    assert_storable(html, url)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from([b"", b"\x1f\x8b", b"http", b"<urlset><url><loc>"]), st.binary())
def test_any_bytes_are_a_sitemap_or_are_refused(start, rest):
    try:
        found = read_sitemap(start + rest, URL)
    except UnreadableSitemap as error:
        assert "sitemap" in str(error)
    else:
        assert all(url.startswith("http") for url in found.product_urls)
