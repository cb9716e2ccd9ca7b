"""What this process knows of each shop's templates. They change how fast a page is read, and nothing else."""

from collections.abc import Iterable

import orjson

from crawler.extract.templates.lessons import Lesson
from crawler.extract.templates.lists import ReviewLists
from crawler.extract.templates.menus import Menus
from crawler.urls import site_of

_MOST_SHOPS = 200


class ShopTemplates:
    def __init__(self) -> None:
        self.menus = Menus(self._teach)
        self.lists = ReviewLists(self._teach)
        self._known: set[bytes] = set()
        self._news: list[bytes] = []

    def adopt(self, lessons: Iterable[bytes]) -> None:
        """Takes in what another process has learnt."""
        for line in lessons:
            if line not in self._known:
                self._known.add(line)
                lesson = orjson.loads(line)
                self.menus.adopt(lesson)
                self.lists.adopt(lesson)

    def take_news(self) -> list[bytes]:
        """What this process has learnt since it was last asked."""
        news, self._news = self._news, []
        return news

    def _teach(self, lesson: Lesson) -> None:
        if (line := orjson.dumps(lesson, default=list)) not in self._known:
            self._known.add(line)
            self._news.append(line)


_shops: dict[str, ShopTemplates] = {}


def templates_of(url: str) -> ShopTemplates:
    site = site_of(url)
    if site not in _shops:
        if len(_shops) >= _MOST_SHOPS:
            del _shops[next(iter(_shops))]
        _shops[site] = ShopTemplates()
    return _shops[site]


def forget() -> None:
    _shops.clear()
