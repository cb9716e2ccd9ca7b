"""A generated site whose every link is known, for the link map's tests, benchmark and picture."""

import random
from dataclasses import dataclass, field
from html import escape
from typing import Self

from aiohttp import web

from crawler.demo.server import BackgroundServer

_SECTIONS = ("guides", "reference", "blog", "recipes", "community", "releases", "support")
_TOPICS = ("garden", "kitchen", "travel", "music", "weather", "tools", "maps", "birds", "paper", "colour")
_FORMS = ("basics", "notes", "ideas", "history", "answers", "projects", "tips", "stories")
_PROSE = "<p>This page was generated. It exists to be <em>linked to</em>, and to link to others.</p>" * 60


@dataclass(slots=True)
class GeneratedPage:
    title: str
    status: int = 200
    links: list[str] = field(default_factory=list)  # paths, or the URLs of other sites


def generate_site(size: int, seed: int = 1) -> dict[str, GeneratedPage]:
    """By path: a tree of folders with a menu, breadcrumbs, related pages, redirects and broken links."""
    chance = random.Random(seed)
    pages = {"/": GeneratedPage("Home")}
    menu = ["/", *(f"/{name}/" for name in _SECTIONS[: size - 1])]
    pages.update({path: GeneratedPage(path.strip("/").title()) for path in menu[1:]})
    folders = menu[1:]
    while len(pages) < size:
        parent = chance.choice([folder for folder in folders[:400] if folder.count("/") < 5])
        topic, form = chance.choice(_TOPICS), chance.choice(_FORMS)
        folder = f"{parent}{topic}-{len(folders)}/"
        folders.append(folder)
        pages[parent].links.append(folder)
        pages[folder] = GeneratedPage(f"{topic.title()} {form}", links=[parent])
        count = min(int(chance.lognormvariate(2.9, 0.9)), size - len(pages))
        _fill(pages, folder, [f"{folder}{form}-{number + 1}" for number in range(count)], chance)
    for page in pages.values():
        if page.status == 200 and (page.links or page.title in ("Home", *map(str.title, _SECTIONS))):
            page.links = list(dict.fromkeys(menu + page.links))
    return pages


def _fill(pages: dict[str, GeneratedPage], folder: str, paths: list[str], chance: random.Random) -> None:
    pages[folder].links += paths
    related = chance.choice((0, 0, 2, 4, 6))
    for number, path in enumerate(paths, 1):
        page = pages[path] = GeneratedPage(f"{pages[folder].title}, part {number}")
        luck = chance.random()
        if luck < 0.012:
            page.status = 404
        elif luck < 0.03:
            page.status, page.links = 301, [folder]
        elif luck > 0.08:
            page.links = [folder, *chance.sample(paths, min(related, len(paths)))]
    if chance.random() < 0.25:
        other = f"https://{chance.choice(_TOPICS)}.example/{len(pages)}"
        pages[folder].links += [f"{other}/{number}" for number in range(chance.randint(1, 12))]


class DemoWeb:
    """Serves such a site on loopback, from the moment it is made until `close`."""

    def __init__(self, size: int = 5665, seed: int = 1) -> None:
        self.pages = generate_site(size, seed)
        self.requested: list[str] = []
        app = web.Application()
        app.router.add_get("/{path:.*}", self._answer)
        self._server = BackgroundServer(app, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.port}"

    def edges(self) -> set[tuple[str, str]]:
        return {
            (self.url + path, self.url + link if link.startswith("/") else link)
            for path, page in self.pages.items()
            for link in page.links
        }

    def close(self) -> None:
        self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _answer(self, request: web.Request) -> web.Response:
        self.requested.append(request.path)
        page = self.pages.get(request.path)
        if page is None or page.status == 404:
            return web.Response(status=404, text="<title>Not found</title>", content_type="text/html")
        if page.status == 301:
            return web.Response(status=301, headers={"Location": page.links[0]}, content_type="text/html")
        items = "".join(f'<li><a href="{link}">{self._label(link)}</a></li>' for link in page.links)
        html = f"<!doctype html><title>{escape(page.title)}</title><ul>{items}</ul>{_PROSE}"
        return web.Response(text=html, content_type="text/html")

    def _label(self, link: str) -> str:
        return escape(self.pages[link].title if link in self.pages else link)
