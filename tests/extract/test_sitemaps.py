import gzip

import pytest

from crawler.extract.sitemaps import MAX_BYTES, UnreadableSitemap, read_sitemap
from tests.extract.markup import SHOP

URL = f"{SHOP}/sitemap.xml"


def xml(root, entry, paths):
    entries = "".join(f"<{entry}><loc>\n {SHOP}{path} </loc></{entry}>" for path in paths)
    return f'<?xml version="1.0"?><{root} xmlns="urn:sitemap">{entries}</{root}>'.encode()


@pytest.mark.parametrize(
    ("listed", "followed"),
    [
        (
            ["/sitemap_products_1.xml", "/sitemap_2.xml", "/product_cat-sitemap.xml"],
            ["/sitemap_products_1.xml", "/sitemap_2.xml"],
        ),
        (["/map-posts-post-1.xml", "/map-posts-product-1.xml"], ["/map-posts-product-1.xml"]),
        (["/sitemap-post-type-product.xml", "/sitemap-tags.xml"], ["/sitemap-post-type-product.xml"]),
        (["/sitemap-posts.xml"], ["/sitemap-posts.xml"]),
        (["/a.xml", "/b.xml", "/blog.xml"], ["/a.xml", "/b.xml"]),
    ],
)
def test_a_name_ranks_a_sitemap_but_drops_none(listed, followed):
    index = read_sitemap(xml("sitemapindex", "sitemap", listed), URL)

    assert index.sitemaps == [SHOP + path for path in followed]
    assert sorted(index.sitemaps + index.other_sitemaps) == sorted(SHOP + path for path in listed)


def test_a_sitemap_of_other_things_still_gives_its_products():
    body = xml("urlset", "url", ["/hello-world", "/product/kettle"])
    assert read_sitemap(body, URL, is_other=True).product_urls == [f"{SHOP}/product/kettle"]


@pytest.mark.parametrize("save", [bytes, gzip.compress, lambda body: b"\xef\xbb\xbf\r\n" + body])
def test_pages_that_may_be_products_are_listed_once(save):
    body = xml("urlset", "url", ["/", "/kettle", "/blog/tea", "/kettle", "/?p=1&v=2"])
    body = body.replace(b"</url>", b"<i:image><i:loc>https://shop.example/x</i:loc></i:image></url>")
    assert read_sitemap(save(body), URL).product_urls == [f"{SHOP}/kettle", f"{SHOP}/?p=1&v=2"]


def test_a_plain_list_of_urls_is_a_sitemap():
    assert read_sitemap(f"{SHOP}/a\r\n\r\n{SHOP}/b".encode(), URL).product_urls == [f"{SHOP}/a", f"{SHOP}/b"]


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><link>/news</link><item><link><![CDATA[/kettle]]></link></item></channel></rss>",
        '<feed><link href="/news"/><entry><link rel="edit" href="/e"/><link href="/kettle"/></entry></feed>',
    ],
)
def test_an_rss_or_atom_feed_is_a_sitemap(feed):
    assert read_sitemap(feed.encode(), URL).product_urls == [f"{SHOP}/kettle"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'<!DOCTYPE urlset [<!ENTITY a "aaaa">]><urlset>&a;</urlset>', "entities"),
        (gzip.compress(bytes(MAX_BYTES + 1), 1), "limit of 50 MiB"),
        (b"<urlset>" + b"<a>" * 100, "nested"),
        (b"<html><body>Not found", "not a sitemap"),
        (b"<urlset><url>", "not well-formed"),
        (b"\x1f\x8bbroken", "gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_sitemap_is_refused_with_its_cause(body, cause):
    with pytest.raises(UnreadableSitemap, match=cause):
        read_sitemap(body, URL)


@pytest.mark.parametrize(
    ("listed", "kept"),
    [
        (["https://www.shop.example/p/1", "https://partner.example/p/2"], ["https://www.shop.example/p/1"]),
        (["http://unset.example/p/1"], ["https://shop.example/p/1"]),
    ],
)
def test_a_walked_shop_s_sitemap_leads_to_no_other_host(listed, kept):
    found = read_sitemap(
        "\n".join(listed).encode(), "https://cdn.example/map.txt", shop="https://shop.example/"
    )
    assert found.product_urls == kept
