import pytest

from crawler.graph.model import build
from tests.graph.maps import CAFE, offline_browser, rows_of, save_picture
from tests.graph.screen import PATIENCE


@pytest.fixture(scope="module")
def browser(chromium):
    with offline_browser() as browser:
        yield browser


@pytest.fixture
def open_map(browser, tmp_path):
    """Afterwards, checks that the page raised nothing and asked for nothing but itself."""
    page = browser.new_page(
        viewport={"width": 1200, "height": 600}, reduced_motion="reduce", offline=True, has_touch=True
    )
    page.set_default_timeout(PATIENCE)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open_one(nodes=None):
        page.goto(save_picture(nodes or build(*rows_of(CAFE)), tmp_path / "map.html"))
        return page

    yield open_one
    page.close()
    assert not errors
    assert len({url.partition("#")[0] for url in requests}) == 1
