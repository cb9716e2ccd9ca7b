"""The demo shop in a theme as heavy as a real shop's. It takes the flags of `python -m crawler.demo`.

A product page has about 250 KB: 1,300 elements, 350 links, 60 scripts, styles and inline icons. As on a
real shop, the theme is not the same bytes on every page: a token, the open menu and the analytics vary.
"""

import json
import signal
from argparse import ArgumentParser
from random import Random
from zlib import crc32

from aiohttp import web
from aiohttp.typedefs import Handler

from crawler.demo import add_arguments, from_arguments, words
from crawler.demo.catalogue import SEARCH_PATH, Catalogue
from crawler.demo.server import BackgroundServer
from crawler.demo.storefront import Storefront

_PARTS = (
    *("drawer", "slider", "modal", "badge", "tooltip", "gallery", "banner"),
    *("tabs", "toast", "field", "zoom", "video", "share", "ticker"),
)
_STATES = ("open", "close", "focus", "resize", "scroll", "submit", "change", "load", "error", "ready")
_COUNTRIES = ("Austria", "Belgium", "Denmark", "Finland", "France", "Germany", "Ireland", "Italy", "Spain")


def _icon(name: str) -> str:
    chance = Random(name)
    curves = " ".join(f"c{' '.join(f'{chance.uniform(-9, 9):.3f}' for _ in range(6))}" for _ in range(12))
    return f'<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="M12 2 {curves}z"/></svg>'


def _style(part: str) -> str:
    rules = (
        f".{part}--{state} .{part}__{inner}{{display:flex;gap:{gap}px;color:var(--{part}-{state})}}\n"
        for state in _STATES
        for gap, inner in enumerate(("head", "body", "foot", "icon", "label"))
    )
    return f"<style>{''.join(rules)}</style>\n"


def _script(part: str) -> str:
    handlers = (
        f"""document.addEventListener("{part}:{state}", function (event) {{
  var node = event.target.closest("[data-{part}]"), options = window.theme.settings["{part}"] || {{}};
  if (!node || node.classList.contains("{part}--{state}")) return;
  for (var i = 0; i < node.children.length; i++) node.children[i].setAttribute("data-state", "{state}");
  node.insertAdjacentHTML("beforeend", '<span class="{part}__label">' + options.label + "</span>");
  window.dataLayer.push({{event: "{part}_{state}", id: node.id, at: Date.now()}});
}});
"""
        for state in _STATES
    )
    return f'<script src="/assets/{part}.js" defer></script>\n<script>{"".join(handlers)}</script>\n'


def _settings(part: str) -> str:
    texts = {f"{part}.{state}.{n}": text for state in _STATES for n, text in enumerate(words.REPLIES)}
    return f"""<script type="application/json" id="{part}-texts">{json.dumps(texts)}</script>
<script>window.theme.settings["{part}"] = {{"label": "{part.title()}", "delay": 300}};</script>
"""


def _department(name: str) -> str:
    links = "".join(
        f"""<li class="mega-menu__item mega-menu__item--level-2">
  <a class="mega-menu__link link link--text" href="/departments/{kind.lower()}-{name.lower()}"
    data-track="menu"><span class="mega-menu__label">{kind} {name}</span></a></li>
"""
        for kind in words.RANGES
    )
    return f"""<li class="mega-menu__item" id="menu-{name}"><details><summary>{name}{_icon(name)}</summary>
<div class="mega-menu__panel"><div class="page-width"><ul class="mega-menu__list">{links}</ul>
<img src="/assets/{name.lower()}.jpg" alt="" width="480" height="320" loading="lazy">
</div></div></details></li>
"""


def _drawer(name: str) -> str:
    links = "".join(
        f'<li><a class="drawer__link" href="/departments/{kind.lower()}-{name.lower()}">{kind}</a></li>'
        for kind in words.RANGES[:8]
    )
    return f'<li><button class="drawer__toggle">{name}{_icon("caret")}</button><ul>{links}</ul></li>\n'


_HEAD = "".join(map(_style, _PARTS)) + "".join(map(_settings, _PARTS))
_MENUS = f"""<nav class="mega-menu"><ul>{"".join(map(_department, words.DEPARTMENTS))}</ul></nav>
<div class="drawer" hidden><ul>{"".join(map(_drawer, words.DEPARTMENTS))}</ul></div>
<div class="mini-cart" hidden><h2>Your cart</h2><p>Subtotal <span class="price">€0.00</span></p></div>
"""
_END = f"""<div class="newsletter"><h2>Get 10% off your first order</h2>
<form action="/newsletter" method="post"><input type="email" name="email"><button>Subscribe</button></form>
<select name="country">{"".join(f"<option>{name} (EUR €)</option>" for name in _COUNTRIES)}</select>
{"".join(map(_icon, _PARTS))}</div>
<div class="cookie-notice" role="dialog"><p>We use cookies.</p><button>Accept</button></div>
{"".join(map(_script, _PARTS))}"""


def dressed(html: str, path: str) -> str:
    number = crc32(path.encode())
    name = words.DEPARTMENTS[number % len(words.DEPARTMENTS)]
    menus = _MENUS.replace(f'" id="menu-{name}"', f' is-active" id="menu-{name}"')
    visit = json.dumps({"event": "page_view", "path": path, "request": f"{number:08x}"}).replace("<", "")
    head = f'<meta name="csrf-token" content="{number:x}"><script>dataLayer = [{visit}];</script>\n{_HEAD}'
    for mark, addition in (("</head>", head), ("<main>", menus), ("</body>", _END)):
        html = html.replace(mark, addition + mark, 1)
    return html


@web.middleware
async def _dress(request: web.Request, handler: Handler) -> web.StreamResponse:
    response = await handler(request)
    if isinstance(response, web.Response) and response.content_type == "text/html":
        response.text = dressed(response.text, request.path_qs)
    return response


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m benchmarks.themed_shop", description=__doc__)
    add_arguments(parser)
    app = web.Application(middlewares=[_dress])
    app.add_routes(Storefront(Catalogue(from_arguments(parser.parse_args()))).routes())
    print(f"http://127.0.0.1:{BackgroundServer(app, '127.0.0.1', 0).port}{SEARCH_PATH}", flush=True)
    signal.pause()
