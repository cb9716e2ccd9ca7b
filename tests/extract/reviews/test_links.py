import pytest

from crawler.extract.document import Document
from crawler.extract.sources import review_routes
from tests.extract.reviews.reading import URL, block, page


def routes(body, url=URL):
    found = review_routes(Document(page(body), url))
    return [route.url.removeprefix("https://shop.example") for route in found]


@pytest.mark.parametrize(
    ("address", "label"),
    [
        ("/p/blue-kettle/reviews", "See all 137 reviews"),
        ("/reviews/blue-kettle", "Reviews (137)"),
        ("/reviews?product=58", "Read all reviews"),
        ("/product-reviews/58", "137 reviews"),
        ("/p/blue-kettle?tab=reviews", "Customer reviews"),
        ("/p/blue-kettle_reviews.html", "Reviews"),
        ("/p/blue-kettle/bewertungen", "Alle Bewertungen anzeigen"),
        ("/avis/58", "Voir tous les avis"),
        ("/p/blue-kettle/r", "Ver todas las opiniones"),
        ("/p/blue-kettle/reviews", "See all"),
        ("/p/blue-kettle/reviews", "4.5 (137)"),
    ],
)
def test_the_link_to_all_of_this_products_reviews_is_a_route(address, label):
    assert routes(f'<div><a href="{address}#top">{label}</a></div>') == [address]


@pytest.mark.parametrize(
    ("address", "label"),
    [
        ("#reviews", "137 reviews"),
        ("/p/blue-kettle#reviews", "137 reviews"),
        ("/reviews", "See all reviews"),
        ("/pages/reviews?page=1", "Our 5,000 reviews"),
        ("/p/blue-kettle/reviews/new", "Review it"),
        ("/p/blue-kettle/review", "Write a review"),
        ("/login?next=/p/blue-kettle/reviews", "All reviews"),
        ("/p/blue-kettle/reviews?rating=5", "5-star reviews"),
        ("/p/red-toaster/reviews", "12 reviews"),
        ("/p/toaster-2000#reviews", "12 reviews"),
        ("/blog/blue-kettle-review-the-best-of-2024", "Read our review"),
        ("https://ratings.example/blue-kettle/reviews", "All reviews"),
    ],
)
def test_other_links_about_reviews_are_not(address, label):
    assert routes(f'<div class="reviews"><a href="{address}">{label}</a></div>') == []


def test_a_product_is_known_by_its_id_in_the_query():
    links = '<a href="/reviews.php?id=8">3 reviews</a><a href="/reviews.php?id=7">Reviews</a>'
    assert routes(links, "https://shop.example/item.php?id=7") == ["/reviews.php?id=7"]


def test_a_products_name_may_hold_any_word():
    url = "https://shop.example/p/new-post-box"
    assert routes('<a href="/p/new-post-box/reviews">Reviews</a>', url) == ["/p/new-post-box/reviews"]


def test_the_page_of_all_reviews_comes_before_the_product_pages_own_pager():
    pager = '<nav class="pagination"><a href="?page=2" rel="next">Next</a></nav>'
    body = f'<section id="reviews">{block()}{pager}<a href="/p/blue-kettle/reviews">All reviews</a></section>'
    assert routes(body) == ["/p/blue-kettle/reviews", "/p/blue-kettle?page=2"]


def test_the_next_product_is_not_the_next_page_of_reviews():
    assert routes(f'<div><h2>Reviews</h2>{block()}<a rel="next" href="/p/red-toaster">Next</a></div>') == []


@pytest.mark.parametrize(
    "control",
    [
        '<button data-url="/ajax/reviews/58?page=2">Load more</button>',
        '<div data-url="/ajax/reviews/58?page=2"></div>',
    ],
)
def test_an_address_that_a_script_would_load_is_a_route(control):
    assert routes(f'<section class="reviews">{control}</section>') == ["/ajax/reviews/58?page=2"]


@pytest.mark.parametrize(
    ("script", "address"),
    [
        (
            "$('#r').load('/index.php?route=product/review&product_id=58');",
            "/index.php?route=product/review&product_id=58",
        ),
        ('fetch("/api/product/58/reviews").then(draw)', "/api/product/58/reviews"),
        ("$.ajax({url: '/reviews/list/58', success: draw})", "/reviews/list/58"),
        ("state = {links: {next: '\\/api\\/product\\/58\\/reviews'}}", "/api/product/58/reviews"),
        ("$.ajax({type: 'post', url: '/product/58/reviews'})", None),
        ("$.ajax({url: '/product/58/reviews', data: form.serialize()})", None),
        ('fetch("/product/58/reviews", {method: "POST"})', None),
        ("$('#r').load('/product/58/reviews', {rating: 5})", None),
        ("$.get('/review/58/vote')", None),
        ("$.get('/index.php?route=product/review.write&product_id=58')", None),
        ("$.get('/product/58/reviews?id=' + id)", None),
        ("cookies.get('hideReviews58')", None),
    ],
)
def test_a_scripts_request_is_a_route_only_if_it_is_a_plain_get(script, address):
    assert routes(f'<div id="reviews"></div><script>{script}</script>') == ([address] if address else [])


@pytest.mark.parametrize(
    ("pages", "first"),
    [
        ([1, 3], "/list/58/reviews?page=1"),
        ([1, 2], "/list/58/reviews?page=1"),
        ([8, 9, 11], "/list/58/reviews"),
        ([], "/p/blue-kettle"),
    ],
)
def test_a_product_that_opens_on_a_later_page_of_reviews_leads_to_the_first(pages, first):
    pager = "".join(f'<a href="/list/58/reviews?page={number}">{number}</a>' for number in pages)
    body = f'<div id="reviews">{block() if pages else ""}<div class="pagination">{pager}</div></div>'
    assert routes(body, f"{URL}?page=2")[0] == first


def test_a_listings_page_number_is_dropped_from_the_link_to_all_reviews():
    link = '<a href="/?main_page=reviews&id=7&page=3">Reviews</a>'
    assert routes(link, "https://shop.example/?main_page=item&id=7&page=3")[0] == "/?main_page=reviews&id=7"


@pytest.mark.parametrize(
    "address",
    [
        "/blue-kettle?start=10",
        "/blue-kettle/reviews?sort=helpful&page=2",
        "/blue-kettle?ratings_page=2&stars=0",
        "/index.php?rt=product/product&product_id=58&page=2",
        "/index.php?route=product/review.list&language=en-gb&product_id=58&page=2",
    ],
)
def test_the_pager_of_the_tab_that_says_reviews_is_followed(address):
    form = '<form><input type="hidden" name="product_id" value="58"></form><a href="#tab3">Reviews (9)</a>'
    panel = f'<div id="tab3">{block()}<div class="pagination"><b>1</b><a href="{address}">2</a></div></div>'
    assert routes(form + panel, "https://shop.example/blue-kettle") == [address]


@pytest.mark.parametrize(
    ("link", "is_route"),
    [
        ('<a href="/index.php/de/review/product/list/id/58/category/4/">3 Review(s)</a>', True),
        ('<a href="/product_reviews.php?products_id=58"><img alt="Reviews"></a>', True),
        ('<a href="/review/product/list/id/9/">12 Review(s)</a>', False),
        ('<a href="/product_reviews.php?cPath=58&products_id=9">12 reviews</a>', False),
        ('<a href="/blue-kettle/reviews/7/">My review of it all</a>', False),
    ],
)
def test_the_form_that_buys_a_product_tells_which_list_is_its_own(link, is_route):
    form = '<form><input type="hidden" name="product" value="58"></form>'
    assert bool(routes(form + link, "https://shop.example/blue-kettle")) is is_route


def test_a_pager_of_one_page_leads_nowhere():
    pager = '<ul class="pagination"><li class="active"><a href="?page=1">1</a></li></ul>'
    assert routes(f'<div id="reviews">{block()}{pager}</div>') == []
