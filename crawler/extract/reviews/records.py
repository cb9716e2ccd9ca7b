"""A review from a JSON object, whatever its shop calls the keys."""

import re
from typing import Any

from crawler.extract.document import resolve
from crawler.extract.reviews import ids
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.details import MAX_PHOTOS
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.values import long_text as texts
from crawler.extract.values.text import plain
from crawler.extract.words import word_list
from crawler.items import Comment

_KEYS = (
    "body",
    "title",
    "author",
    "rating",
    "best",
    "date",
    "verified",
    "reply",
    "id",
    "variant",
    "helpful",
    "images",
    "address",
)
_ALIASES = {field: word_list(f"review_keys.{field}") for field in _KEYS}
_DETAILS = {*_ALIASES["variant"], *_ALIASES["helpful"], *_ALIASES["images"]}
_COUNT = re.compile("[0-9]{1,9}")
_NO_VARIANT = "Default Title"  # Shopify's name for the only one
_DEEPEST_ADDRESS = 3  # objects within objects


def long_text(value: object) -> str | None:
    return texts.long_text(value) if isinstance(value, str) else None


def short_text(value: object) -> str | None:
    return (plain(str(value)) or None) if type(value) in (str, int) else None


def flag(value: object) -> bool | None:
    return (
        {"true": True, "1": True, "false": False, "0": False}.get(str(value).lower())
        if isinstance(value, int | str)
        else None
    )


def read_records(rows: list[Any], product_url: str, language: str | None) -> list[Comment]:
    """The rows that are rated reviews."""
    read = (
        read_record(row, product_url, language)
        for row in rows
        if isinstance(row, dict) and "price" not in row
    )
    comments = [
        each for each in read if each.rating and (each.body or each.title) and (each.author or each.published)
    ]
    stable = ids.stable([each.review_id for each in comments], declared=True)
    for comment, review_id in zip(comments, stable, strict=True):
        comment.review_id = review_id
    return comments


def read_record(row: dict[Any, Any], product_url: str, language: str | None) -> Comment:
    row = row["node"] if isinstance(row.get("node"), dict) else row
    values = _plain_keys(row)
    return Comment(
        product_url=product_url,
        author=short_text(_pick(values, "author", inner="author")),
        rating=out_of_five(_pick(values, "rating", inner="rating"), _pick(values, "best") or 5),
        title=short_text(_pick(values, "title")),
        body=long_text(_pick(values, "body", inner="body")),
        published=read_date(_pick(values, "date"), language),
        verified=flag(_pick(values, "verified")),
        reply=long_text(_pick(values, "reply", inner="reply")),
        review_id=ids.without_prefix(short_text(_pick(values, "id")) or ""),
        **details(row, product_url),
    )


def details(row: dict[Any, Any], product_url: str) -> dict[str, Any]:
    """A review's `variant`, `helpful` and `images`, which the widgets name in much the same ways."""
    if _DETAILS.isdisjoint(values := _plain_keys(row)):
        return {}
    variant, votes = _pick(values, "variant"), str(_pick(values, "helpful"))
    listed: object = next(filter(None, map(values.get, _ALIASES["images"])), [])
    # A lone picture is the author's portrait or the product's, unless the row is schema.org's.
    photos = listed if isinstance(listed, list) else [listed] if "@type" in row else []
    addresses = (_address(photo, product_url) for photo in photos[:MAX_PHOTOS])
    return {
        "variant": short_text(variant) if isinstance(variant, str) and variant != _NO_VARIANT else None,
        "helpful": int(votes) if _COUNT.fullmatch(votes) else None,
        "images": list(dict.fromkeys(filter(None, addresses))),
    }


def _address(photo: object, product_url: str) -> str | None:
    for _ in range(_DEEPEST_ADDRESS):
        if isinstance(photo, dict) and "video" not in f"{photo.get('type')}{photo.get('@type')}".lower():
            photo = next(filter(None, map(_plain_keys(photo).get, _ALIASES["address"])), None)
    if isinstance(photo, str) and photo.startswith(("http://", "https://", "/")):
        return resolve(product_url, photo)
    return None


def _plain_keys(row: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).replace("_", "").lower(): value for key, value in row.items()}


def _pick(values: dict[str, Any], field: str, inner: str | None = None) -> object:
    """The first plain value under one of a field's names, or one level further in: `user.display_name`."""
    for name in _ALIASES[field]:
        value = values.get(name)
        if inner and isinstance(value, list) and value:
            value = value[0]
        if inner and isinstance(value, dict):
            nested = _plain_keys(value)
            value = _pick(nested, inner) or (
                _pick(nested, "body") if inner == "reply" else nested.get("value")
            )
        if (
            isinstance(value, str | int | float)
            and value != ""
            and (field == "verified" or type(value) is not bool)
        ):
            return value
    return None
