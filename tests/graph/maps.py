"""Link maps made without a crawl, and a browser to open their pictures in."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from crawler.graph.model import build
from crawler.graph.picture import write_picture
from tests.graph.generated_site import generate_site

SITE = "https://site.example"
HOSTILE = """</script><img src=x onerror="throw 1"> $script <!-- ]]>"""
SMALL = {
    "/": (200, "Home", ["/docs/", "/old", "https://other.example/"]),
    "/docs/": (200, "Docs", ["/", "/docs/", "/docs/install"]),
    "/docs/install": (200, "Install", ["/docs/", "/docs/odd", "/docs/later"]),
    "/docs/odd": (200, HOSTILE, []),
    "/old": (301, None, ["/gone"]),
    "/gone": (404, None, []),
}

MENU = ["/", "/menu/", "/about", "/blog/", "/privacy"]
ARABIC = "مرحبا بكم!"
CAFE = {
    path: (200, f"{title} | Olé", [*MENU, *links])
    for path, title, links in [
        ("/", "Café", ["/blog/roast", "/ar/", "/old-offers", "https://maps.example/"]),
        ("/menu/", "Menu", ["/menu/coffee", "/menu/tea", "/menu/cakes", "/menu/lunch", "/menu/winter"]),
        ("/menu/coffee", "Coffee", ["/menu/coffee", "https://www.roaster.example/beans"]),
        ("/menu/tea", "Tea", ["/blog/roast"]),
        ("/menu/cakes", "Cakes", ["/menu/winter", "/blog/roast"]),
        ("/menu/lunch", "Lunch", []),
        ("/about", "About us", ["/about/team", "/about/jobs"]),
        ("/about/team", "The team", []),
        ("/about/jobs", "Jobs in Łódź", []),
        ("/blog/", "What’s New", ["/blog/opening", "/blog/roast", "/blog/terrace", "/blog/music"]),
        ("/blog/opening", "We are open", ["/old-offers"]),
        ("/blog/roast", "Coffee of the month", ["/menu/coffee", "http://roaster.example/"]),
        ("/blog/terrace", "The terrace", []),
        ("/blog/music", "C# and jazz", []),
        ("/privacy", "Privacy", []),
        ("/ar/", ARABIC, []),
    ]
} | {"/old-offers": (301, None, ["/offers"]), "/offers": (404, None, []), "/menu/winter": (404, None, [])}


def rows_of(pages):
    """`pages` maps a path to its status, title and links. The first is the start."""
    page_rows = [
        {"url": SITE + path, "status": status, "title": title, "depth": min(number, 1)}
        for number, (path, (status, title, _)) in enumerate(pages.items())
    ]
    link_rows = [
        {
            "source": SITE + path,
            "target": SITE * link.startswith("/") + link,
            "text": title,
            "nofollow": False,
        }
        for path, (_, title, links) in pages.items()
        for link in links
    ]
    return page_rows, link_rows


def generated_map(size):
    pages = {path: (page.status, page.title, page.links) for path, page in generate_site(size).items()}
    return build(*rows_of(pages))


def save_picture(nodes, path):
    with path.open("wb") as file:
        write_picture(nodes, file)
    return path.as_uri()


@contextmanager
def offline_browser():
    """With no GPU, and no name that resolves."""
    switches = ["--disable-gpu", "--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=switches)
        yield browser
        browser.close()
