import pytest

from crawler.extract.addresses.url_parts import changes_state, without_context
from crawler.extract.discovery.matching import address_matches, home_of, matches, searched_words
from tests.extract.markup import SHOP


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        ("/?add-to-cart=7", True),
        ("/checkout/cart/add/uenc/abc/product/7/", True),
        ("/index.php?route=account/wishlist.add&product_id=7", True),
        ("/index.php?main_page=index&action=buy_now&products_id=7", True),
        ("/index.php?set_currency=USD", True),
        ("/catalog/product_compare/add/product/7", True),
        ("/index.php?mylogout=", True),
        ("/golf/carts/remove-a-wheel", False),
        ("/p/wicker-basket", False),
        ("/index.php?action=view&id=7", False),
    ],
)
def test_a_link_that_would_change_the_shops_state_is_known(path, changes):
    assert changes_state(SHOP + path) == changes


@pytest.mark.parametrize(
    ("listing", "links", "plain"),
    [
        ("/search?q=tea&page=2", ["/a?q=tea&page=2", "/b?variant=3"], ["/a", "/b"]),
        ("/search?q=tea", ["/a?qid=91&size=2", "/b?qid=91&size=3"], ["/a?size=2", "/b?size=3"]),
        ("/tea", ["/index.php?route=product&path=5&product_id=7"], ["/index.php?route=product&product_id=7"]),
        ("/tea", ["/view?x=1", "/view?x=2"], ["/view?x=1", "/view?x=2"]),
        ("/search?api_key=secret", ["/a?api_key=secret", "/b?lang=de"], ["/a?api_key=secret", "/b?lang=de"]),
    ],
)
def test_a_cards_link_loses_only_what_it_says_of_the_listing(listing, links, plain):
    assert without_context([SHOP + link for link in links], SHOP + listing) == [SHOP + link for link in plain]


@pytest.mark.parametrize(
    ("query", "text", "is_match"),
    [
        ("Kettles", "Steel kettle, 1.7 l", True),
        ("steel kettle", "Kettle of glass", False),
        ("cafe", "Café crème", True),
        ("phone", "Headphones", False),
        ("水壶", "不锈钢水壶", True),
    ],
)
def test_our_own_search_wants_every_word(query, text, is_match):
    assert matches(query, text) == is_match


def test_an_address_matches_by_the_products_name_and_not_by_its_folder():
    assert address_matches("kettle", f"{SHOP}/Steel-Kettle/SW10001")
    assert not address_matches("kettle", f"{SHOP}/kettles/descaler.html")


@pytest.mark.parametrize(
    ("path", "words", "home"),
    [
        ("/search?type=product&q=steel+kettle", "steel kettle", "/"),
        ("/de/catalogsearch/result/?q=tee", "tee", "/de/"),
        ("/shop/index.php?controller=search&search_in_description=1&s=tea", "tea", "/shop/"),
        ("/search/tea", "tea", "/"),
    ],
)
def test_a_searchs_url_gives_its_words_and_its_shop(path, words, home):
    assert (searched_words(SHOP + path), home_of(SHOP + path)) == (words, SHOP + home)


@pytest.mark.parametrize(
    ("path", "words"),
    [("/search/kettle", "kettle"), ("/search/node/kettle", "kettle"), ("/search/kettle/2", None)],
)
def test_a_search_s_words_may_end_its_path(path, words):
    assert searched_words(f"https://shop.example{path}") == words
