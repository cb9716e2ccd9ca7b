"""Turns a request that a job of format 1 or 2 queued into a task. Those carried loose keywords."""

from collections.abc import Mapping
from typing import Any

import msgspec

from crawler.spiders.tasks.task import KIND

# The bits of a product's `lead`, from the lowest.
_LEAD = ("is_promised", "is_counted", "holds_context", "is_walked", "has_waited", "is_owed")
_SITEMAPS = {"sitemap": "named", "other-sitemap": "other", "guessed-sitemap": "guessed"}
_ROUTE = ("source", "url", "is_guess", "continues")


def migrated(stage: str, cb_kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """The packed task. A keyword that its task has no field for is ignored when it is unpacked."""
    old = msgspec.to_builtins(dict(cb_kwargs))
    return {"search": _search, "product": _product, "comments": _reviews}[stage](old)


def _search(old: dict[str, Any]) -> dict[str, Any]:
    source, selection = old.get("source"), old.get("selection") or []
    if source in _SITEMAPS:
        return {KIND: "sitemap", "selection": selection, "standing": _SITEMAPS[source]}
    if source in ("robots", "category", "home", "menu"):
        return old | {KIND: source, "selection": selection}
    if source and source != "html":
        # It may be any page of the list, so it is taken for a later one.
        home = dict(old.get("fallbacks", ())).get("menu", "")
        catalogue = {"platform": source, "urls": []}
        return {KIND: "catalogue", "selection": selection, "catalogue": catalogue, "start": home, "listed": 1}
    search, pages, rank = old.get("after") or ("", 0, 0)
    if "paging" in old or pages:
        return old | {KIND: "listing", "search": search, "pages": pages, "rank": rank}
    return {KIND: "search", "search": search} if search else {KIND: "start"}


def _product(old: dict[str, Any]) -> dict[str, Any]:
    name, price, digest = [*old.get("card", ()), None, None, None][:3]
    lead = {field: bool(old.get("lead", 0) >> bit & 1) for bit, field in enumerate(_LEAD)}
    return old | lead | {KIND: "product", "card": [name, price], "digest": digest}


def _reviews(old: dict[str, Any]) -> dict[str, Any]:
    if "cut" in old:
        return {KIND: "whole review", "cut": old["cut"]}
    url, failed = old.get("failed") or (None, {})
    return old | {
        KIND: "reviews",
        "fallbacks": [dict(zip(_ROUTE, route, strict=False)) for route in old.get("fallbacks", ())],
        "broken": url and (url, _reviews(failed)),
        "recent": old.get("since"),
    }
