"""Reads and works a map that is open in the browser."""

from tests.graph.maps import SITE

PATIENCE = 90_000


def settle(page):
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def drawn(page):
    """What sigma has on the screen."""
    settle(page)
    shown = "() => app.view.url.filter((_, node) => !app.drawing.sigma.getNodeDisplayData(node).hidden)"
    return {url.removeprefix(SITE) for url in page.evaluate(shown)}


def place_of(page, path):
    settle(page)
    return page.evaluate(
        """(url) => {
            const { sigma } = app.drawing;
            const { x, y } = sigma.framedGraphToViewport(sigma.getNodeDisplayData(app.view.url.indexOf(url)));
            return [x + sigma.getContainer().offsetLeft, y];
        }""",
        SITE + path,
    )


def labels(page):
    settle(page)
    texts = page.evaluate("() => [...app.drawing.labels.drawn.values()].map((label) => label.text)")
    return {text.replace("\u2068", "").replace("\u2069", "") for text in texts}


def found(page, query):
    page.fill("#search", query)
    return listed(page, "results")


def choose(page, query):
    page.fill("#search", query)
    page.keyboard.press("Enter")


def listed(page, section):
    urls = page.locator(f"#{section} .row").evaluate_all("(rows) => rows.map((row) => row.title)")
    return [url.removeprefix(SITE) for url in urls]


def label_of(page, path):
    """The middle of its label."""
    settle(page)
    return page.evaluate(
        """(url) => {
            const [left, top, right, bottom] = app.drawing.labels.drawn.get(app.view.url.indexOf(url)).box;
            return [(left + right) / 2 + app.drawing.container.offsetLeft, (top + bottom) / 2];
        }""",
        SITE + path,
    )
