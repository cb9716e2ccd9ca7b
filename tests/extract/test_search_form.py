import pytest

from crawler.extract import Document
from crawler.extract.page import Search
from crawler.extract.search_form import find_search, scripted_box
from tests.extract.markup import SHOP, jsonld

ACTION = jsonld({"@type": "WebSite", "potentialAction": {"@type": "SearchAction", "target": "/find/{words}"}})
WOOCOMMERCE = '<form action="/"><input name="s"><input type="hidden" name="post_type" value="product"></form>'


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ('<form action="/search?old=1"><input name="q"></form>', "/search?q=th%C3%A9+%26+co"),
        (
            '<form><select name="in"><option value="all"></select><input type="search" name="w"></form>',
            "/?in=all&w=th%C3%A9+%26+co",
        ),
        (
            f'{ACTION}<form action="/"><input name="s"></form>{WOOCOMMERCE}',
            "/?s=th%C3%A9+%26+co&post_type=product",
        ),
        (f'{ACTION}<form method="post"><input name="q"></form>', "/find/th%C3%A9%20%26%20co"),
        (
            '<form action="/s"><input name="q" disabled><input name="q" disabled></form>',
            "/s?q=th%C3%A9+%26+co",
        ),
        ('<form action="/newsletter"><input name="email"></form>', None),
        ('<form action="https://other.example/"><input name="q"></form>', None),
    ],
)
def test_the_search_address_is_the_one_that_a_browser_would_ask_for(html, path):
    assert find_search(Document(html, f"{SHOP}/"), "thé & co") == (path and Search(SHOP + path))


PLUG_IN = '<link href="/wp-content/plugins/woocommerce/a.css">'
API = PLUG_IN + '<link rel="https://api.w.org/" href="%s">'
DROP_DOWN = '<form action="/wp-json/quick/v1/search/"><input type="search" name="s"></form>'
PRODUCTS = "s=a+%26+b&post_type=product"


@pytest.mark.parametrize(
    ("html", "path"),
    [
        (API % "/wp-json/", f"/?{PRODUCTS}"),
        (API % "/store/fr/wp-json/" + ACTION, f"/store/fr/?{PRODUCTS}"),
        (API % "/store/index.php?rest_route=/", f"/store/?{PRODUCTS}"),
        (API % "/wp-json/" + DROP_DOWN, f"/?{PRODUCTS}"),
        (API % "/wp-json/" + '<form action="/find"><input name="q"></form>', "/find?q=a+%26+b"),
        (API % "https://other.example/wp-json/", None),
        (PLUG_IN + r'<script>p = {"wc_ajax_url":"\/de\/?wc-ajax=%%endpoint%%"}</script>', f"/de/?{PRODUCTS}"),
        (PLUG_IN + '<script>p = {"wc_ajax_url":"/?lang=de&wc-ajax=x"}</script>', f"/?lang=de&{PRODUCTS}"),
        ('<link rel="https://api.w.org/" href="/wp-json/">', None),
        (DROP_DOWN, "/wp-json/quick/v1/search/?s=a+%26+b"),
        ('<script>Shopify.shop = "k.myshopify.com"</script>', "/fr/search?q=a+%26+b&type=product"),
        (
            f"<script type='text/x-magento-init'></script><script>BASE_URL = '{SHOP}/fr/'</script>",
            "/fr/catalogsearch/result/?q=a+%26+b",
        ),
        (
            f'<script>var prestashop = {{"search":"{SHOP}/index.php?controller=search"}}</script>',
            "/index.php?controller=search&s=a+%26+b",
        ),
    ],
)
def test_a_platform_s_own_search_stands_in_for_a_form_that_is_missing_or_only_suggests(html, path):
    assert find_search(Document(html, f"{SHOP}/fr/about"), "a & b") == (path and Search(SHOP + path))


def test_a_form_that_a_script_sends_leads_to_the_search_page():
    form = (
        '<form data-url="/search.php"><input name="nav-quick-search" placeholder="Search the store"></form>'
    )
    assert find_search(Document(form, f"{SHOP}/"), "tea") == Search(f"{SHOP}/search.php", is_the_box=True)
    assert find_search(Document(form, f"{SHOP}/search.php"), "tea") is None


@pytest.mark.parametrize(("label", "is_the_box"), [("Search...", True), ("Search by postcode", False)])
def test_a_box_with_no_name_is_known_by_its_label(label, is_the_box):
    assert bool(scripted_box(Document(f'<div><input placeholder="{label}"></div>', f"{SHOP}/"))) == is_the_box
