"""How long a large map takes to write, and to open in a browser with no GPU."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from tests.graph.maps import generated_map, offline_browser, save_picture

_PAGES = 20_000
_OPENINGS = 3


def measure(folder: Path) -> Iterator[str]:
    nodes, path, began = generated_map(_PAGES), folder / "map.html", time.monotonic()
    address = save_picture(nodes, path)
    yield f"picture: {len(nodes):,} nodes and {sum(len(node.targets) for node in nodes):,} links"
    yield f"  written in {time.monotonic() - began:.1f} s, {path.stat().st_size / 1e6:.1f} MB"
    times = []
    with offline_browser() as browser:
        for _ in range(_OPENINGS):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(300_000)
            began = time.monotonic()
            page.goto(address)
            page.screenshot(type="jpeg")  # waits until it is painted
            times.append(time.monotonic() - began)
            if page.evaluate("() => app.drawing.graph.order") != len(nodes):
                raise SystemExit("the picture was not drawn")
            page.close()
    yield f"  opened and painted in {median(times):.1f} s (median of {_OPENINGS}; slowest {max(times):.1f} s)"
