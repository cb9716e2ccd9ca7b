import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scrapy import Request

from crawler.errors import WrongUsage
from crawler.extract.discovery.links import read_links
from crawler.seeds.link_scope import Scope, parse_domains
from crawler.urls import page_address

PAGE = "https://site.example/a/b.html?q=1"


def links_of(html):
    return read_links(html.encode(), "text/html", PAGE).links


@pytest.mark.parametrize(
    ("written", "target"),
    [
        ("c.html#part", "https://site.example/a/c.html"),
        ("#top", PAGE),
        ("", PAGE),
        ("?q=2&amp;utm_source=x", "https://site.example/a/b.html?q=2"),
        (" ../../x y/\n ", "https://site.example/x%20y/"),
        ("..\\c", "https://site.example/c"),
        ("/%7euser/é", "https://site.example/~user/%C3%A9"),
        ("//Other.Example:443", "https://other.example/"),
        ("http://bücher.example/", "http://xn--bcher-kva.example/"),
        ("http://faß.example/", "http://xn--fa-hia.example/"),
        ("http://name:secret@[::1]:8080/", "http://[::1]:8080/"),
        *((nowhere, None) for nowhere in ("mailto:a@b.example", "javascript:go()", "file:///x", "http://[")),
        *((nowhere, None) for nowhere in ("http://a b/", "http://a.example:99999/", "http://")),
    ],
)
def test_a_link_has_one_spelling(written, target):
    assert [link[0] for link in links_of(f'<a href="{written}">x</a>')] == [target] * bool(target)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab/.?&=%2Ff5 é+;|[]@:\\'\"{#", max_size=12))
@example("/a%2Fb?c=%26+%20")
def test_a_page_is_stored_under_the_address_that_links_to_it_have(written):
    if address := page_address(written, PAGE):
        assert page_address(Request(address).url) == address


def test_base_frames_image_maps_and_refreshes_are_honoured():
    links = links_of(
        """<base href="/docs/"><meta http-equiv="Refresh" content="0; URL='new'">
        <a href="one"><img alt="One"></a><area href="two" alt="Two"><iframe src="three"></iframe>"""
    )

    assert [(url.removeprefix("https://site.example/docs/"), text) for url, text, _ in links] == [
        ("new", None),
        ("one", "One"),
        ("two", "Two"),
        ("three", None),
    ]


def test_a_repeated_link_is_one_and_is_nofollow_only_if_all_are():
    html = '<a href=/a rel=nofollow></a><a href=/a> The\n a </a><a href=/b rel="ugc NoFollow">b</a>'

    assert [link[1:] for link in links_of(html)] == [("The a", False), ("b", True)]
    assert all(link[2] for link in links_of('<meta name="ROBOTS" content="noindex,nofollow">' + html))


def test_the_title_is_read_in_the_page_s_own_encoding():
    body = '<meta charset="windows-1251"><svg><title>icon</title></svg><title>Привет</title>'.encode("cp1251")

    assert read_links(body, "text/html", PAGE).title == "Привет"


@pytest.mark.parametrize(
    ("domains", "url", "inside"),
    [
        (None, "http://www.site.example/", True),
        (None, "https://blog.site.example/", False),
        (None, "https://site.example:8443/", False),
        ("Site.example", "https://blog.site.example:8443/", True),
        ("other.example, https://bücher.example/", "https://xn--bcher-kva.example/", True),
        ("other.example", "https://another.example/", False),
        ("other.example:81", "https://other.example:82/", False),
        ("*", "https://another.example/", True),
        ("*", "https://another.example/" + "x" * 2000, False),
    ],
)
def test_the_scope_is_the_page_s_site_and_the_chosen_domains(domains, url, inside):
    assert (url in Scope({"domains": parse_domains(domains)} if domains else {}, PAGE)) == inside


@pytest.mark.parametrize("domains", ["", "site.example/blog", "ftp://site.example", "a*b"])
def test_what_is_not_a_domain_is_refused(domains):
    with pytest.raises(WrongUsage, match="domains takes names"):
        parse_domains(domains)
