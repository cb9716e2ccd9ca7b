"""Which cards are a listing's results: by the page alone, and by the shop's other listings."""

import pytest

from crawler.extract import Document, extract, extract_shop, read
from crawler.extract.discovery.navigation import Navigation
from crawler.extract.layout import learn, observe
from crawler.extract.listing import Listing
from crawler.extract.page import Total
from crawler.parsing import readers
from crawler.parsing.reading import Body, Purpose
from tests.extract.markup import SHOP, card, grid, page, things
from tests.extract.reviews.reading import block


def listed(body, url=f"{SHOP}/things"):
    return extract(page(body, title="Things"), url).product_urls


def box(numbers):
    """A side bar's cards, with no title and no name that tells."""
    rows = (f'<li><a href="/thing-{n}"><img src="/{n}.jpg">Thing {n}</a> ${n}.50</li>' for n in numbers)
    return f'<ul class="b7">{"".join(rows)}</ul>'


@pytest.mark.parametrize("wrapper", ["collection--filters-sidebar", "left-sidebar", "featured-products"])
def test_the_grid_s_wrapper_may_be_named_for_what_stands_beside_it(wrapper):
    side = f'<div class="sidebar">{box([50, 51])}</div>'
    assert listed(f'<div class="{wrapper}">{side}{grid(range(1, 5))}</div>') == things(range(1, 5))


@pytest.mark.parametrize("wrapper", ["main", "sidebar filters"])
def test_the_results_are_the_grid_that_changes_from_page_to_page(wrapper):
    categories = [range(1, 13), range(13, 25), range(25, 27), range(0)]
    pages = [
        (
            page(f'<h1>Things</h1>{box(range(50, 58))}<div class="{wrapper}">{grid(numbers)}</div>'),
            f"{SHOP}/category/{place}",
            None,
        )
        for place, numbers in enumerate(categories)
    ]
    assert [each.product_urls for each in extract_shop(pages)] == list(map(things, categories))


@pytest.mark.parametrize("third", [range(25, 37), range(25, 27)])
def test_a_box_of_random_picks_is_no_result_of_a_category_that_has_few(third):
    categories = [range(1, 13), range(13, 25), third, range(37, 38), range(0)]
    pages = [
        (page(f"<h1>Things</h1>{box(range(50 + n, 53 + n))}{grid(numbers)}"), f"{SHOP}/category/{n}", None)
        for n, numbers in enumerate(categories)
    ]
    layout = learn(observe(Document(html, url)) for html, url, _ in pages[:3])
    found = [read(Document(html, url, layout=layout)).product_urls for html, url, _ in pages]
    assert found == list(map(things, categories))


def test_one_listing_under_several_addresses_is_not_the_theme():
    html = page(f"<h1>Things</h1>{grid(range(1, 6))}")
    found = extract_shop([(html, f"{SHOP}/things?sort={order}", None) for order in "abcd"])
    assert [each.product_urls for each in found] == [things(range(1, 6))] * 4


@pytest.mark.parametrize("odd", [{3}, {2, 5}])
def test_cards_with_another_button_stay_in_the_grid(odd):
    def row(n):
        button = f'<p><a class="button" href="/thing-{n}">Select the options</a></p>' * (n in odd)
        return f'<li class="{"featured" * (n in odd)}"><article>{card(n, button)}</article></li>'

    assert listed(f"<h1>Things</h1><ul>{''.join(map(row, range(1, 9)))}</ul>") == things(range(1, 9))


@pytest.mark.parametrize(
    "row",
    [
        '<div><div class="product-title">{name}</div><a href="/thing-{n}"><img src="a.jpg"></a> $5.00</div>',
        '<div><div class="title"><a href="/thing-{n}">{name}</a></div><span>$5.00</span></div>',
    ],
)
def test_a_product_may_be_named_like_a_box(row):
    rows = (row.format(n=n, name="10 Best Sellers" if n == 2 else f"Thing {n}") for n in range(1, 7))
    assert listed(f"<h1>Things</h1><div>{''.join(rows)}</div>") == things(range(1, 7))


def test_cards_that_react_streams_are_put_in_their_place():
    waiting = f'<!--$?--><template id="B:0"></template><!--$-->{card(98)}<!--/$-->{card(99)}<!--/$-->'
    chunks = (
        f'<div hidden id="S:0"><div>{card(1)}<template id="P:1"></template>{card(3)}</div></div>'
        f'<div hidden id="S:1">{card(2)}</div><script>$RS("S:1","P:1");$RC("B:0","S:0")</script>'
    )
    html = page(f"<h1>Things</h1>{waiting}").replace("</body>", f"{chunks}</body>")
    found = extract(html, f"{SHOP}/things")
    assert (found.product_urls, found.needs_rendering) == (things([1, 2, 3]), False)


@pytest.mark.parametrize("call", ['$RS("S:0","P:0")', '$RC("B:9","S:0")', '$RC("S:0","S:0")'])
def test_a_move_that_cannot_be_made_is_left_out(call):
    chunk = f'<div hidden id="S:0"><template id="P:0"></template></div><script>{call}</script>'
    assert listed(f"<h1>Things</h1>{grid([1, 2])}{chunk}") == things([1, 2])


def test_a_pager_may_keep_its_addresses_for_a_script():
    pager = "".join(
        f'<li class="{name}"><a href="javascript:;" data-url="/things?page={number}"></a></li>'
        for name, number in (("prev", 1), ("next-page", 3), ("last", 9))
    )
    found = extract(page(f'{grid([1, 2])}<ul class="pagination">{pager}</ul>'), f"{SHOP}/things?page=2")
    assert found.next_url == f"{SHOP}/things?page=3"


def test_a_path_within_a_parameter_is_a_route_and_no_search():
    links = ["search/index/cid/2.html", "search/index/wd/tea.html", "cart/index.html", "tea"]
    menu = "".join(f'<a href="/?s={path}">Link</a>' for path in links)
    document = Document(f"<nav>{menu}</nav>", f"{SHOP}/")
    assert [each.url for each in Navigation(document).category_links([])] == [f"{SHOP}/?s={links[0]}"]
    searches = [Listing(Document("", f"{SHOP}/?s={path}")).is_search for path in (*links, "ac/dc")]
    assert searches == [False, True, False, True, True]


def test_a_range_counts_from_the_first_card_that_a_browser_has_seen():
    def shown(numbers, says):
        html = page(f"<h1>Things</h1><p>Showing {says} of 5</p>{grid(numbers)}")
        return readers.read(Body(f"{SHOP}/things", "text/html", html.encode()), Purpose("listing"))

    paged = shown([1, 2, 3], "1 to 3")
    paged.take_in(shown([4, 5], "4 to 5"))
    assert paged.page.total == shown(range(1, 6), "4 to 5").page.total == Total(5, before=0)


def test_a_pager_that_ends_needs_no_browser_for_its_scroll_sentinel():
    end = '<div class="infinite-scroll"><a href="/things?page=2">« Previous</a></div><script>x</script>'
    assert not extract(page(f"<h1>Things</h1>{grid([1, 2])}{end}"), f"{SHOP}/things?page=3").needs_rendering


def test_the_layout_carries_what_its_sample_settles_of_dates_and_currency():
    def product(number, day, head=""):
        review = block(date=f"{day}/01/2024")
        body = f"<h1>Thing {number}</h1><p>${number}.50</p><button>Add to cart</button>{review}"
        return page(body, head, "en-US", f"Thing {number}"), f"{SHOP}/thing-{number}", "product"

    canadian = '<meta property="product:price:currency" content="CAD">'
    found, _ = extract_shop([product(1, "02"), product(2, "25", canadian)])
    assert (found.product.currency, found.comments[0].published) == ("CAD", "2024-01-02")


def test_a_card_of_another_make_that_two_categories_share_is_not_the_theme_s():
    def row(n):
        link = (
            f'<a class="{"gone" if n == 9 else "link"}" href="/thing-{n}"><img src="/{n}.jpg">Thing {n}</a>'
        )
        return f"<li>{link} ${n}.50</li>"

    categories = [range(1, 10), range(9, 15)]
    pages = [
        (page(f"<h1>Things</h1><ul>{''.join(map(row, numbers))}</ul>"), f"{SHOP}/category/{n}", None)
        for n, numbers in enumerate(categories)
    ]
    assert [each.product_urls for each in extract_shop(pages)] == list(map(things, categories))


def test_results_in_a_bootstrap_tab_are_no_menu():
    body = f'<h1>Results</h1><div class="tab-content" id="nav-tabContent">{grid(range(1, 7))}</div>'
    assert extract(page(body), f"{SHOP}/search?q=thing").product_urls == things(range(1, 7))


def test_a_page_number_in_the_path_is_no_subcategory():
    links = '<a href="/kettles/2">2</a><a href="/kettles/2">Next</a><a href="/kettles/17">Steel</a>'
    document = Document(page(f"<h1>Kettles</h1>{links}"), f"{SHOP}/kettles")
    found = [each.url for each in Navigation(document).category_links([])]
    assert [url for url in found if "/kettles/" in url] == [f"{SHOP}/kettles/17"]
