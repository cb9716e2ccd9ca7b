import pytest

from crawler.extract import Document, extract
from crawler.extract.paging import next_url
from tests.extract.markup import SHOP, grid, page


def after(here, body, head=""):
    url = next_url(Document(page(body, head), SHOP + here))
    return url and url.removeprefix(SHOP)


def numbers(template, *labels):
    return "".join(f'<a href="{template.format(label)}">{label}</a> ' for label in labels)


@pytest.mark.parametrize(
    ("here", "body", "expected"),
    [
        ("/s", '<a href="?page=2">Next »</a>', "/s?page=2"),
        ("/s", '<a href="/s/seite-2">Nächste Seite</a>', "/s/seite-2"),
        ("/s", '<a href="?after=xyz" aria-label="Page suivante"><svg></svg></a>', "/s?after=xyz"),
        ("/s", '<ul class="pager"><li class="next"><a href="/s-b.html"><i></i></a></ul>', "/s-b.html"),
        ("/s?c=abc", '<a rel="next" href="/s?c=def">More</a>', "/s?c=def"),
        ("/s", '<a href="/results/b7f3">Next page</a>', "/results/b7f3"),
        ("/s", f"<div><b>1</b> {numbers('?p={}', 2, 3, 9)}<a href='?p=9'>»</a></div>", "/s?p=2"),
        ("/s?p=2", f"<div>{numbers('?p={}', 1, 2, 3)}</div>", "/s?p=3"),
        ("/s/2", f"<div>{numbers('/s/{}', 1)}<b>2</b> {numbers('/s/{}', 3)}</div>", "/s/3"),
        ("/s?o=20", '<p><a href="?o=0">1</a> <b>2</b> <a href="?o=40">3</a></p>', "/s?o=40"),
        ("/s?start=20", '<p><a href="?start=0">1</a> <b>2</b> <a href="?start=40">3</a></p>', "/s?start=40"),
        ("/s", '<p><a>You are on page 1</a><a href="?page=2"><i>Go to page</i> 2</a></p>', "/s?page=2"),
        ("/s", '<a href="?offset=24">Show more</a>', "/s?offset=24"),
        ("/s?offset=24", '<a href="?offset=0">‹</a><a href="?offset=48">›</a>', "/s?offset=48"),
        ("/s", '<button data-url="/grid?start=12&amp;sz=12">More results</button>', "/grid?start=12&sz=12"),
        ("/s", '<button class="load-more" data-url="/more/2">Mehr laden</button>', "/more/2"),
        ("/s", '<div hx-get="/s?page=2" hx-trigger="revealed"></div>', "/s?page=2"),
        (
            "/s?q=a",
            '<form><input type="hidden" name="q" value="a">'
            '<button name="page" value="2">Next</button></form>',
            "/s?q=a&page=2",
        ),
        (
            "/s?q=a",
            '<nav class="pagination"><input type="radio" name="p" id="p-next" value="2"></nav>',
            "/s?q=a&p=2",
        ),
        ("/?s=mug", '<a href="/page/2/?s=mug">← Older posts</a>', "/page/2/?s=mug"),
    ],
)
def test_the_next_page_is_found(here, body, expected):
    assert after(here, body) == expected


@pytest.mark.parametrize(
    ("here", "body"),
    [
        ("/s?p=3", f"<div><a href='?p=2'>Previous</a>{numbers('?p={}', 1, 2)}<b>3</b></div>"),
        ("/s?p=3", '<ul class="pagination"><li class="disabled"><a href="?p=4">Next</a></ul>'),
        ("/s?p=3", '<a href="?p=3">Next</a><a href="?p=1">Next</a>'),
        ("/s", f"<p>Per page: {numbers('?limit={}', 12, 24)}</p>"),
        ("/s", f"<p>Size: {numbers('?size={}', 1, 2, 3)}</p>"),
        ("/s", '<div class="carousel"><a class="next" href="/offer">›</a></div>'),
        ("/s", '<a href="/delivery">Next day delivery</a><a href="/about">Show more</a>'),
        ("/kettle", '<a rel="next" href="/tea-pot">Tea pot</a>'),
        ("/s", '<a href="https://other.example/?page=2">Next</a>'),
    ],
)
def test_other_links_are_not_a_next_page(here, body):
    assert after(here, body) is None


def test_a_link_in_the_head_counts_only_when_it_pages():
    assert after("/s", "", '<link rel="next" href="/s?page=2">') == "/s?page=2"
    assert after("/kettle", "", '<link rel="next" href="/tea-pot">') is None


def test_one_section_can_be_paged_by_itself():
    html = page('<a href="?page=2">Next</a><div id="r"><a href="?review_page=2">Next</a></div>')
    document = Document(html, f"{SHOP}/s")
    assert next_url(document, within=document.tree.css_first("#r")) == f"{SHOP}/s?review_page=2"


@pytest.mark.parametrize(
    ("here", "href", "following"),
    [
        ("/search?q=kettle", "/search?p=2", "/search?q=kettle&p=2"),
        ("/search?q=kettle&p=2", "?p=3", "/search?q=kettle&p=3"),
        ("/search?q=kettle", "/search?saved=7f&p=2", "/search?saved=7f&p=2"),
    ],
)
def test_a_pager_that_names_only_the_page_keeps_the_search(here, href, following):
    assert after(here, f'<div class="pager"><a rel="next" href="{href}">Next</a></div>') == following


def test_a_next_link_with_an_empty_action_is_no_command():
    href = "/find.php?words=k&action=&page=2"
    assert after("/find.php?words=k", f'<div class="pager"><a href="{href}">Next</a></div>') == href


@pytest.mark.parametrize(("size", "expected"), [(6, True), (12, False)])
def test_a_grid_that_is_as_full_as_its_script_s_page_needs_a_browser(size, expected):
    body = (
        f'<h1>Kettles</h1><div data-per-page="{size}">{grid(range(1, 7))}</div><script src="/a.js"></script>'
    )
    assert extract(page(body), f"{SHOP}/kettles").needs_rendering is expected
