"""Gathers the pages that rules are learnt from: those of the examples, and others of the same shop."""

from collections.abc import Mapping

from crawler.extract.addresses.url_parts import same_page, segments
from crawler.extract.discovery.navigation import Navigation
from crawler.extract.layout import SAMPLE_PRODUCTS
from crawler.extract.listing import Listing
from crawler.extract.rules.teaching.repeats import links_named
from crawler.extract.rules.teaching.specimen import Field, Specimen
from crawler.extract.rules.values import links
from crawler.frontier.verdicts import Fail
from crawler.parsing.reading import Purpose
from crawler.preview.tour import Tour
from crawler.survey.sample import FEWEST_PRODUCTS
from crawler.urls import origin_of, without_secrets

_MENU_LINKS = 3


async def specimens_from(tour: Tour) -> list[Specimen]:
    """The start page and what it leads to, or other products of its shop."""
    start = await tour.read_start(Purpose("start"))
    await tour.walk(tour.url)
    if start.page.product:
        await _find_other_products(tour)
    await _read_products(tour)
    return list(_specimens(tour).values())


async def specimens_for(
    tour: Tour, examples: Mapping[str, Mapping[Field, str]], start: str | None
) -> tuple[dict[str, Specimen], list[Specimen]]:
    """The specimen of each example's address, and all of them. `start` is where a crawl would begin."""
    fields = {field for typed in examples.values() for field in typed}
    first_url = next(iter(examples))
    tour.notebook.responses[first_url] = tour.response  # its request may spell the address otherwise
    first = await tour.read_start(_purpose(examples[first_url]))
    for url, typed in examples.items():
        purpose = _purpose(typed)
        if not await tour.scout.visit(url, purpose):
            raise Fail(f"{without_secrets(url)} could not be read; `extract` says why")
        tour.sample.start_products += [url] * purpose.is_promised
        await _follow_links(tour, url, typed)
    if start or not first.page.product:
        await tour.walk(start or tour.url)
    if any(field.table != "listing" for field in fields):
        if len(tour.sample.entries) < FEWEST_PRODUCTS:
            await _find_other_products(tour)
        await _read_products(tour)
    specimens, responses = _specimens(tour), tour.notebook.responses
    answered = {url: response.url for url in examples if (response := responses[url])}
    if not specimens.keys() >= set(answered.values()):
        raise Fail("an example must be on a web page, and not in JSON")
    return {url: specimens[answered[url]] for url in examples}, list(specimens.values())


def _purpose(typed: Mapping[Field, str]) -> Purpose:
    is_a_product = any(field.table in ("product", "extra") for field in typed)
    return Purpose("product", is_promised=True) if is_a_product else Purpose("start")


async def _follow_links(tour: Tour, url: str, typed: Mapping[Field, str]) -> None:
    """A rule for the next page has to be tried on that page, which today's reading may not lead to."""
    for field in (each for each in typed if each.key == "next" and each.is_link):
        page = tour.notebook.specimen(url)
        for target in links(links_named(page, typed[field])[:1], page.document):
            await tour.scout.visit(target, Purpose("listing" if field.table == "listing" else "start"))


async def _find_other_products(tour: Tour) -> None:
    """For a start at one product: tries its category, the home page, its links, the menu and the sitemap."""
    document = tour.notebook.specimen(tour.url).document
    navigation, entries = Navigation(document), tour.sample.entries
    menu = [link.url for link in navigation.category_links([])]
    above = [url for url in menu if same_page(url) in navigation.breadcrumb and (segments(url) or "?" in url)]
    for url in above[-1:]:
        await tour.walk(url, most_listings=1)
    await tour.walk(f"{origin_of(document.url)}/", most_listings=3)
    if len(entries) < SAMPLE_PRODUCTS:
        cards = (card.url for grid in document.shared(Listing).grids for card in grid.cards if card.priced)
        tour.add_products(dict.fromkeys([*cards, *navigation.product_links([document.url])]))
    for url in menu[:_MENU_LINKS]:
        if len(entries) < FEWEST_PRODUCTS:
            await tour.walk(url)
    if len(entries) < FEWEST_PRODUCTS:
        tour.add_products((await tour.sitemap_products())[0])


async def _read_products(tour: Tour) -> None:
    tour.sample.start_products = list(dict.fromkeys(tour.sample.start_products))
    await tour.learn_layout()
    await tour.read_products()
    await tour.read_reviews()


def _specimens(tour: Tour) -> dict[str, Specimen]:
    """By the address that answered. Rules are not learnt from a platform's or a vendor's JSON."""
    notebook = tour.notebook
    asked = {
        response.url: url
        for url, response in notebook.responses.items()
        if response and response.url in notebook.readings and response.text.lstrip()[:1] not in ("{", "[")
    }
    return {url: notebook.specimen(asked[url]) for url in sorted(asked)}
