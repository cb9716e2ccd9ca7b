"""A shop's home page, which leads to all its products: by its platform's list, or by its menu."""

from urllib.parse import urlsplit

from scrapy.http import Response

from crawler.parsing.reading import ListingDetails, Reading
from crawler.spiders.tasks.catalogue import CatalogueTask
from crawler.spiders.tasks.category import follow_menu
from crawler.spiders.tasks.listing import ListingTask, listing_purpose
from crawler.spiders.tasks.selection import Selection, SelectionTask
from crawler.spiders.tasks.visit import Visit, fail_if_incomplete


class HomeTask(SelectionTask, frozen=True, tag="home"):
    """The home page of a shop whose search is forbidden, so that we match the words ourselves."""

    async def run(self, visit: Visit, response: Response) -> None:
        reading = await visit.read(response, await listing_purpose(visit, "start", self.selection))
        await follow_home(visit, reading, self.selection)
        fail_if_incomplete(reading)


async def follow_home(visit: Visit, home: Reading, selection: Selection, search: str = "") -> None:
    listing = ListingTask(
        search, selection._replace(folder=_folder_of(search or visit.asked_url, home.results))
    )
    if catalogue := home.results.catalogue:
        visit.emit(CatalogueTask.begin(visit, home, listing, catalogue))
    else:
        await follow_menu(visit, home, listing)


def _folder_of(asked: str, home: ListingDetails) -> str:
    """Where the shop lies on its host: in the language that it chose, or in the folder that was asked for.

    A home page at /home/ may have its products elsewhere, and then the shop lies in the folder above.
    """
    if home.language:
        return f"/{home.language}/"
    products = [urlsplit(entry.url).path for entry in (*home.entries.values(), *home.beside)]
    paths = products or [urlsplit(link.url).path for link in home.categories]
    folder = urlsplit(asked).path.rpartition("/")[0] + "/"
    while paths and folder != "/" and not any(path.startswith(folder) for path in paths):
        folder = folder[:-1].rpartition("/")[0] + "/"
    return folder
