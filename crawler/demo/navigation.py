"""The links that every page carries."""

from crawler.demo import words
from crawler.demo.generate import brand_path

Link = tuple[str, str]  # path and label

BRAND_LINKS = [(brand_path(index), brand) for index, brand in enumerate(words.BRANDS)]
CUSTOMER_LINKS = [("/account", "Account"), ("/cart", "Cart")]
FOOTER_LINKS = [
    ("/pages/about", "About us"),
    ("/pages/shipping", "Shipping"),
    ("/pages/returns", "Returns"),
    ("/pages/privacy", "Privacy"),
    ("/pages/contact", "Contact"),
]


def menu_item(link: Link) -> str:
    return f'<li class="menu__item"><a class="menu__link" href="{link[0]}">{link[1]}</a></li>\n'


def department_links(padding: int) -> list[Link]:
    """As many departments as it takes to fill `padding` bytes of menu."""
    links: list[Link] = []
    while padding > 0:
        index = len(links)
        rest, department = divmod(index, len(words.DEPARTMENTS))
        label = f"{words.RANGES[rest % len(words.RANGES)]} {words.DEPARTMENTS[department]}"
        links.append((f"/departments/{label.lower().replace(' ', '-')}-{index + 1}", label))
        padding -= len(menu_item(links[-1]))
    return links
