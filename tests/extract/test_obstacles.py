import pytest

from crawler.extract import extract
from tests.extract.markup import SHOP, grid, page

LOGIN = '<form><input name="user"><input type="password"><button>Sign in</button></form>'
NEWSLETTER = '<form><input type="email"><div class="g-recaptcha"></div></form>'
SCRIPT = '<script src="/app.js"></script>'


@pytest.mark.parametrize("path", ["/products/kettle", "/search?q=kettle"])
@pytest.mark.parametrize(
    ("title", "body", "obstacle"),
    [
        ("Just a moment...", f"<p>Enable JavaScript and cookies to continue</p>{SCRIPT}", "CAPTCHA"),
        ("Shop", "<h1>One more step</h1><p>Please verify that you are human.</p>", "CAPTCHA"),
        ("Shop", '<form><div class="h-captcha"></div></form>', "CAPTCHA"),
        ("Access Denied", "<h1>Access Denied</h1><p>Reference #18.2d4f</p>", "block page"),
        ("Shop", "<p>Your IP address has been blocked.</p>", "block page"),
        ("Sign in | Shop", f"<h1>Sign in to continue</h1>{LOGIN}", "login wall"),
        ("Page not found | Shop", "<h1>Oops</h1>", "soft 404"),
        ("Shop", "<h1>Seite nicht gefunden</h1>", "soft 404"),
    ],
)
def test_a_page_that_stands_in_for_another_is_named(title, body, obstacle, path):
    found = extract(page(body, title=title), SHOP + path)
    assert (found.obstacle, found.product, found.needs_rendering) == (obstacle, None, False)


def test_a_soft_404_gives_none_of_its_suggestions():
    found = extract(
        page(f"<h1>Page not found</h1>{grid(range(1, 5))}", title="Shop"), f"{SHOP}/products/kettle"
    )
    assert (found.obstacle, found.product_urls) == ("soft 404", [])


@pytest.mark.parametrize(
    "body",
    [
        f"<h1>Kettle</h1><p>$40.00</p><button>Add to cart</button>{NEWSLETTER}{LOGIN}",
        f"<h1>Kettle</h1><p>Sign in to see prices</p><button>Add to cart</button>{LOGIN}",
        "<h1>404 Not Found T-shirt</h1><p>$40.00</p><button>Add to cart</button>",
        "<h1>Access Denied</h1><p>A novel.</p><p>$40.00</p><button>Add to cart</button>",
        f"<h1>Kettles</h1>{grid([1, 2])}{NEWSLETTER}{LOGIN}",
        f"<h1>Results for “access denied”</h1>{grid([1, 2])}",
        f"<h1>Contact us</h1>{NEWSLETTER}",
    ],
)
def test_an_ordinary_page_is_no_obstacle(body):
    assert extract(page(body), f"{SHOP}/products/kettle").obstacle is None


@pytest.mark.parametrize(
    ("html", "needed"),
    [
        (f'<div id="root"></div>{SCRIPT}', True),
        (page(f"<noscript>You need to enable JavaScript to run this app.</noscript>{SCRIPT}"), True),
        (page(f'<h1>Kettles</h1><p>{"All our kettles. " * 9}</p><div id="results"></div>{SCRIPT}'), True),
        (page(f"<h1>About us</h1><p>{'We make kettles. ' * 20}</p>{SCRIPT}"), False),
        (page(f'<div id="root"><h1>Kettles</h1>{grid([1, 2])}</div>{SCRIPT}'), False),
        ('<div id="root"></div>', False),
    ],
)
def test_only_an_empty_shell_with_a_script_needs_rendering(html, needed):
    assert extract(html, f"{SHOP}/kettles").needs_rendering is needed


def test_a_login_box_beside_a_sparse_page_is_no_wall():
    box = '<div id="aside"><form><input type="password"></form></div>'
    assert (
        extract(
            f"<html><title>Home</title><body><h1>Home</h1>{box}</body></html>", "https://shop.example/"
        ).obstacle
        is None
    )
