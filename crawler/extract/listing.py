"""The products that a page lists."""

from crawler.extract.document import Document


def product_urls(document: Document) -> list[str]:
    links = (card.css_first("a[href]") for card in document.tree.css(':is(li, article)[class*="product"]'))
    urls = (document.absolute(link.attributes["href"]) for link in links if link)
    return list(dict.fromkeys(url for url in urls if url))
