"""Candidates for the availability: what data declares, what the page says, and what its button implies."""

from itertools import islice

from crawler.extract.layout.slots import path_of
from crawler.extract.product import accounts, variants
from crawler.extract.product.area import Area
from crawler.extract.product.evidence import Evidence
from crawler.extract.product.statements import CLOSE, Statement, best_statements, is_close, on_own_lines
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import Candidate, Slot, offered
from crawler.extract.words import word_list

_OPPOSITES = {"InStock": "OutOfStock", "OutOfStock": "InStock", "LimitedAvailability": "OutOfStock"}
_ABOUT_STOCK = ", ".join(word_list("selectors.about_stock"))
_MOST_STATEMENTS = 3


def declared_or_stated(page: Evidence, name: str) -> list[Candidate]:
    """Shoppers see the stock that is printed, so words and a button that agree can overrule the markup."""
    area = page.area
    declared = [each for account in accounts.declared(page) for each in account.offers(name)]
    found = variants.with_the_lead(page, name, declared)
    if not found:
        return _settled_by_the_button(page, _stated(area, area.lasting(best_statements)))
    opposite = _OPPOSITES.get(found[0].value)
    if opposite is None or page.value("offers"):
        return found
    close = (each for each in on_own_lines(area, CLOSE) if is_close(area, each.position))
    stated = _stated(area, list(islice(close, _MOST_STATEMENTS)))
    if {each.value for each in stated} == {opposite} and area.can_be_bought == (opposite == "InStock"):
        stated[0].signals.append(weights.BUTTON_AGREES)
    if found[0].value == "LimitedAvailability":
        stated = [each for each in stated if each.value == opposite]
        if page.layout and page.layout.has_buy_button and not area.can_be_bought:
            for each in found:
                each.signals.append(weights.LACKS_THE_BUTTON)
            stated += offered(opposite, Slot("page", label="no button"))
    return [*found, *stated]


def by_the_button(page: Evidence, name: str) -> list[Candidate]:
    """A live buy button says little where a script is to tell the stock, or words that we do not know do."""
    area, layout = page.area, page.layout
    if not area.can_be_bought or page.value("price") is None or (layout and layout.button_misleads):
        return []
    if any(each.mem_id not in area.around_heading for each in area.in_summary(_ABOUT_STOCK)):
        return []
    if all(_sells_something_else(page, each) for each in area.buy_buttons):
        return []
    return offered("InStock", Slot("page", "button"), weights.ONLY_THE_BUTTON)


def _sells_something_else(page: Evidence, button: int) -> bool:
    """As one does that follows another name and another price."""
    if not page.area.is_under_another_name(button):
        return False
    return any(
        each.amount != page.value("price") for each in page.area.view.prices_in((page.area.top, button))[-1:]
    )


def _settled_by_the_button(page: Evidence, stated: list[Candidate]) -> list[Candidate]:
    """Where the page says both, one is about a size or a branch. A button may only be one that we missed."""
    area, layout = page.area, page.layout
    if {each.value for each in stated} != {"InStock", "OutOfStock"} or (layout and layout.button_misleads):
        return stated
    if area.buy_buttons or (layout and layout.has_buy_button):
        for each in stated:
            each.signals += [weights.BUTTON_AGREES] * (area.can_be_bought == (each.value == "InStock"))
            each.is_weighed = True
    return stated


def _stated(area: Area, statements: list[Statement]) -> list[Candidate]:
    found: list[Candidate] = []
    for word, position in statements:
        # The class of the words' own element tends to change with them, so its wrapper names the slot.
        element = area.view.flow.element_at(position)
        path = f"{path_of(element.parent or element, 2, area.around_heading)} > {element.tag}"
        slot = Slot("page", path, nth=sum(each.slot.path == path for each in found))
        found += offered(word, slot, *[weights.LATER_STATEMENT] * bool(found))
        # With no live button beside it, even the theme's spare label is meant.
        found[-1].is_weighed = word == "OutOfStock" and not area.can_be_bought
    return found
