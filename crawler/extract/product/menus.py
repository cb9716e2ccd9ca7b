"""The menus and footers that a shop repeats on its product pages. They are often half of all the elements."""

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.layout.products import Menu
from crawler.extract.layout.slots import path_of
from crawler.extract.layout.votes import digest
from crawler.extract.sources import any_marker
from crawler.extract.visible import zones
from crawler.extract.visible.view import BLANK
from crawler.extract.words import word_list

_FEWEST_LINKS = 12  # a smaller menu is not worth finding
_MOST_MENUS = 6
_LEVELS = 2
# What the readers take even from a menu.
_TRAILS = (*word_list("selectors.breadcrumb"), *word_list("selectors.crumb"))
_WANTED = ", ".join(["main", "h1", '[itemtype*="product" i]', '[type*="json" i]', *_TRAILS])


def menus(document: Document) -> list[Menu]:
    """Those of a page in the sample."""
    view, end = document.view, 0
    found: list[LexborNode] = []
    for link, _ in document.links[:: _FEWEST_LINKS // 2]:
        if view.flow.start(link) >= end and view.zones.of(link) & zones.NAVIGATION:
            *_, menu = (box for box in zones.ancestors(link, -1) if view.zones.of(box) & zones.NAVIGATION)
            found.append(menu)
            end = view.flow.span(menu)[1] + 1
    return [
        Menu(path_of(each, _LEVELS), digest(each.text()), len(range(*view.flow.span(each))))
        for each in found[:_MOST_MENUS]
        if len(each.css("a")) >= _FEWEST_LINKS and not each.css_first(f"{_WANTED}, {any_marker()}")
    ]


def skip_menus(document: Document) -> None:
    """Takes the shop's usual menus out of a product's page that is yet to be read, to spare the readers.

    A menu goes only if its text is the same as on the other products' pages. A blank of its length takes its
    place, since the readers weigh things by their distance from the heading.
    """
    layout, tree = document.layout and document.layout.products, document.tree
    if not (layout and layout.menus and layout.heading and document.expect == "product"):
        return
    for menu in layout.menus if tree.css_first(layout.heading) else ():
        element = tree.css_first(menu.path)
        if element and digest(text := element.text()) == menu.digest:
            blank = tree.create_node("nav")
            blank.insert_child(BLANK * (menu.length - 1))
            element.replace_with(blank)
            document.skipped_text += text
