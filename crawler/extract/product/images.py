"""The product's pictures, as the visible page gives them."""

import re

from selectolax.lexbor import LexborNode

from crawler.extract.product.area import Area
from crawler.extract.product.fields import image_urls
from crawler.extract.values.text import share_in
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list

_GALLERY = re.compile(any_word("product_names.gallery"))
_NOT_A_PHOTO = re.compile(any_word("product_names.not_a_photo"))
_ADDRESSES = word_list("product_names.image_attributes")
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|avif)(?:\?|$)", re.IGNORECASE)

_REACH = 4_000  # characters of text between the heading and the gallery
_NAME_IN_CAPTION = 0.8  # captions add "front" or "picture 2", and may drop a word
_MOST_IMAGES = 500


def shown_images(area: Area, name: str) -> list[str]:
    """The pictures in a gallery, and those that are captioned with the product's name."""
    addresses = []
    for image in area.document.tree.tags("img")[:_MOST_IMAGES]:
        if abs(area.view.flow.start(image) - area.top) > _REACH:
            continue
        attributes = image.attributes
        address = next(filter(None, map(attributes.get, _ADDRESSES)), "")
        if _NOT_A_PHOTO.search(address.lower()):
            continue
        in_gallery = any(
            _GALLERY.search(zones.names(node)) for node in zones.ancestors(image, zones.IN_ITS_BLOCK)
        )
        if (in_gallery or share_in(name, attributes.get("alt") or "") >= _NAME_IN_CAPTION) and area.owns(
            image
        ):
            addresses.append(_enlarged(image) or address)
    return image_urls(area.document, addresses)


def _enlarged(image: LexborNode) -> str | None:
    """A thumbnail links to the full picture."""
    href = image.parent.attributes.get("href") if image.parent else None
    return href if href and _PICTURE.search(href) else None
