"""The theme's own words, and its notation for prices, numbers and dates."""

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import Self


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    code: str
    months: tuple[str, ...]
    date_format: str
    price_format: str
    separators: dict[int, int]  # a str.translate table, from English notation
    availability: dict[str, str]
    translations: dict[str, str] = field(default_factory=dict)

    def __call__(self, english: str) -> str:
        return self.translations.get(english, english)

    def with_sign(self, sign: str) -> Self:
        """For prices in another currency."""
        return replace(self, price_format=self.price_format.replace("€", sign))

    def number(self, value: float) -> str:
        return f"{value:,}".translate(self.separators)

    def price(self, amount: Decimal) -> str:
        return self.price_format.format(f"{amount:,.2f}".translate(self.separators))

    def day(self, day: date) -> str:
        return self.date_format.format(day=day.day, month=self.months[day.month - 1], year=day.year)


ENGLISH = Language(
    code="en",
    months=(
        *("January", "February", "March", "April", "May", "June"),
        *("July", "August", "September", "October", "November", "December"),
    ),
    date_format="{month} {day}, {year}",
    price_format="€{}",
    separators={},
    availability={
        "InStock": "In stock",
        "OutOfStock": "Out of stock",
        "PreOrder": "Available to pre-order",
        "BackOrder": "On backorder",
        "Discontinued": "Discontinued",
    },
)

GERMAN = Language(
    code="de",
    months=(
        *("Januar", "Februar", "März", "April", "Mai", "Juni"),
        *("Juli", "August", "September", "Oktober", "November", "Dezember"),
    ),
    date_format="{day}. {month} {year}",
    price_format="{}\N{NO-BREAK SPACE}€",
    separators=str.maketrans(",.", ".,"),
    availability={
        "InStock": "Auf Lager",
        "OutOfStock": "Ausverkauft",
        "PreOrder": "Vorbestellbar",
        "BackOrder": "Im Lieferrückstand",
        "Discontinued": "Nicht mehr im Sortiment",
    },
    translations={
        "A generated shop. Nothing here is for sale.": "Ein generierter Shop. Hier wird nichts verkauft.",
        "About us": "Über uns",
        "Accessories": "Zubehör",
        "Account": "Mein Konto",
        "Add to cart": "In den Warenkorb",
        "All phones": "Alle Handys",
        "Back to the product": "Zurück zum Artikel",
        "Brand": "Marke",
        "Cart": "Warenkorb",
        "Contact": "Kontakt",
        "Customer reviews": "Kundenbewertungen",
        "Description": "Beschreibung",
        "Free case with orders over {}": "Gratis-Hülle ab {} Bestellwert",
        "Home": "Startseite",
        "Incl. VAT, plus {} shipping": "inkl. MwSt., zzgl. {} Versand",
        "MPN": "Herstellernummer",
        "Next": "Weiter",
        "Nothing matches your search.": "Ihre Suche ergab keine Treffer.",
        "Page not found": "Seite nicht gefunden",
        "Phones that last": "Handys, die lange halten",
        "Popular this week": "Diese Woche beliebt",
        "Previous": "Zurück",
        "Privacy": "Datenschutz",
        "Reply from the shop": "Antwort des Händlers",
        "Returns": "Rückgabe",
        "Reviews of {}": "Bewertungen für {}",
        "SKU": "Artikelnummer",
        "Search": "Suchen",
        "Search results for “{}”": "Suchergebnisse für „{}“",
        "See all reviews": "Alle Bewertungen anzeigen",
        "Shipping": "Versand",
        "Sold by": "Verkauf durch",
        "Specifications": "Technische Daten",
        "Variant": "Ausführung",
        "Verified purchase": "Verifizierter Kauf",
        "You may also like": "Das könnte Ihnen auch gefallen",
        "{} out of 5 stars": "{} von 5 Sternen",
        "{} product": "{} Artikel",
        "{} products": "{} Artikel",
        "{} review": "{} Bewertung",
        "{} reviews": "{} Bewertungen",
    },
)
