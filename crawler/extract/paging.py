"""The address of the next page."""

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document


def next_url(document: Document, within: LexborNode | None = None) -> str | None:
    """The page after this one. `within` confines the search to one section, such as the reviews."""
    for link in (within or document.tree).css('[rel~="next"][href], a.next[href], .next > a[href]'):
        if url := document.absolute(link.attributes["href"]):
            return url
    return None
