"""The frame around every page: head, header, menus and footer."""

from decimal import Decimal
from html import escape

from crawler.demo import navigation
from crawler.demo.language import Language
from crawler.demo.navigation import Link
from crawler.demo.words import SHOP_NAME

_SHOP = escape(SHOP_NAME)


def document(language: Language, title: str, canonical: str, head: str, *body: bytes) -> bytes:
    opening = f"""<!doctype html>
<html lang="{language.code}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)} | {_SHOP}</title>
<link rel="canonical" href="{escape(canonical)}">
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/static/shop.css">
{head}
</head>
<body>
"""
    return b"".join((opening.encode(), *body, b"\n</body>\n</html>\n"))


def header(say: Language, departments: list[Link]) -> str:
    customer = " ".join(f'<a href="{path}">{say(label)}</a>' for path, label in navigation.CUSTOMER_LINKS)
    items = "".join(map(navigation.menu_item, [("/search", say("All phones")), *navigation.BRAND_LINKS]))
    if departments:
        items += (
            f'<li class="menu__item"><details><summary>{say("Accessories")}</summary>'
            f'<ul class="menu__panel">\n{"".join(map(navigation.menu_item, departments))}</ul></details></li>'
        )
    promotion = say("Free case with orders over {}").format(say.price(Decimal(200)))
    return f"""<div class="announcement">{promotion}</div>
<header class="site-header">
<a class="logo" href="/">{_SHOP}</a>
<form class="search-form" action="/search" method="get" role="search">
<input type="search" name="q" aria-label="{say("Search")}" placeholder="phone">
<button type="submit">{say("Search")}</button>
</form>
<div class="customer-links">{customer}</div>
</header>
<nav class="site-nav"><ul class="menu">
{items}</ul></nav>"""


def footer(say: Language) -> str:
    items = "".join(navigation.menu_item((path, say(label))) for path, label in navigation.FOOTER_LINKS)
    return f"""<footer class="site-footer">
<ul class="menu">
{items}</ul>
<p>© 2025 {_SHOP}. {say("A generated shop. Nothing here is for sale.")}</p>
</footer>"""
