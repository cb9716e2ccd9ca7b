"""Availability as a schema.org word, from data or from what the page says."""

import re

from crawler.extract.product.area import Area
from crawler.extract.text import any_of
from crawler.extract.visible import zones

_WORDS = {
    word.lower(): word
    for word in re.findall(
        r"\w+",
        """InStock OutOfStock PreOrder PreSale BackOrder Discontinued InStoreOnly OnlineOnly
        LimitedAvailability MadeToOrder Reserved""",
    )
} | {"soldout": "OutOfStock", "oos": "OutOfStock", "availablefororder": "BackOrder"}

_PHRASES = {
    "OutOfStock": r"""out of stock|sold out|sold$|unavailable|not (?:currently )?(?:available|in stock)
        no longer (?:available|in stock)|ausverkauft|vergriffen
        nicht (?:mehr )?(?:verfügbar|lieferbar|vorrätig)
        nicht auf lager|(?:en )?rupture(?: de stock)?|épuisée?|indisponible|non disponibi?le|plus disponible
        agotad[oa]|sin (?:stock|existencias)|no (?:está )?disponible|fuera de stock|esaurit[oa]|esgotad[oa]
        indisponível|fora de estoque|uitverkocht|niet (?:meer )?(?:op voorraad|leverbaar|beschikbaar)
        niedostępny|brak w magazynie|wyprzedan[ye]|vyprodáno|vypredané|není skladem|nedostupn[ýé]|ni na zalogi
        slut i lager|slutsåld|udsolgt|utsolgt|ikke på lager|elfogyott|stoc epuizat|tükendi|stokta yok
        нет в наличии|немає в наявності|εξαντλήθηκε|غير متوفر|אזל מהמלאי|在庫切れ|売り切れ|缺货|售罄|품절""",
    "PreOrder": r"""(?:available (?:to|for|on) )?pre-?order|vorbestell\w+|précommande
        preventa|preordin\w+|przedsprzedaż|предзаказ""",
    "BackOrder": r"(?:available )?(?:on )?back-?order(?:ed)?|lieferrückstand|nachbestellt",
    "InStock": r"""(?:only )?(?:\d+ )?(?:left )?in stock|available(?: now)?\W*$|(?:nur noch \d+ )?auf lager
        vorrätig
        (?:sofort )?(?:lieferbar|verfügbar)|lagernd|en stock|disponibi?le\W*$|disponibilità immediata
        em estoque
        em stock|disponível\W*$|op voorraad|dostępny\W*$|w magazynie|sklad[eo]m|na sklade|na zalogi|i lager
        på lager
        varastossa|raktáron|în stoc|stokta(?: var)?|в наличии|в наявності|متوفر|במלאי|在庫あり|有货""",
}
_LEAD = any_of(r"""
    availability|status|stock|verfügbarkeit|disponibilit[éà]|disponibilidade?|sorry|this (?:item|product) is
    currently|temporarily|derzeit|zur ?zeit|leider|momentan|actuellement|temporairement|attualmente|al momento
    actualmente|temporalmente|tijdelijk|produ[ck]t[o]?|produit|artikel|article|item|dieser artikel ist
""")
_STATEMENT = re.compile(
    rf"(?m)\n[^\w\n]{{0,3}}(?:{_LEAD}\W{{1,3}}){{0,3}}(?:"
    + "|".join(f"(?P<{word}>{any_of(phrases)})" for word, phrases in _PHRASES.items())
    + r")(?![^\W\d])(?P<rest>.*)"
)
_ELSEWHERE = re.compile(r"\?|\b(?:in|for|at|with|on) (?!stock)|store|filiale|magasin|items|products")
_VARIANT_OR_BADGE = re.compile(r"swatch|variant|option|size|pickup|badge|\bstore")


def availability_word(value: str | None) -> str | None:
    if not value:
        return None
    if word := _WORDS.get(re.sub(r"[\s_-]", "", value.rstrip("/").rpartition("/")[2].lower())):
        return word
    found = _STATEMENT.match(f"\n{value.lower()}")
    return _word(found) if found else None


def _word(found: re.Match[str]) -> str:
    return next(word for word in _PHRASES if found[word])


def shown_availability(area: Area) -> str | None:
    """The first statement about stock near the heading that is not about one size or one shop."""
    flow = area.view.flow
    for found in area.matches(_STATEMENT, 9_000, unless=zones.HIDDEN | zones.OVERLAY):
        by_heading = -1_000 < found.start() - area.top < 3_000
        if not (by_heading or any(abs(found.start() - button) < 400 for button in area.buy_buttons)):
            continue
        if len(found["rest"]) > 60 or (not found["InStock"] and _ELSEWHERE.search(found["rest"])):
            continue
        around = list(zones.ancestors(flow.element_at(found.start() + 1), 3))
        if any(node.tag in ("option", "label") for node in around):
            continue
        named = " ".join(zones.names(node) for node in around[:2])
        # Themes keep a spare "sold out" label in the button, or on the sizes that are gone.
        spare = _VARIANT_OR_BADGE.search(named) or any(node.tag in ("a", "button") for node in around)
        if found["OutOfStock"] and spare and _can_be_bought(area):
            continue
        return _word(found)
    return None


def _can_be_bought(area: Area) -> bool:
    flow = area.view.flow
    return any(
        not any("disabled" in node.attributes for node in zones.ancestors(flow.element_at(position), 3))
        for position in area.buy_buttons
    )
