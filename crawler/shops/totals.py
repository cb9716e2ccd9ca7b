"""The products that a run found, against those that its shops declare. Pages count both as they commit."""

from collections.abc import Mapping


def why_short(tally: Mapping[str, int]) -> str | None:
    """For a run in which no page failed, and yet the shop has products that it lacks."""
    found, declared = tally.get("products_listed", 0), tally.get("products_declared", 0)
    if found < declared and not tally.get("products_declared_roughly"):
        return f"{found:,} of {declared:,} declared products were found"
    if tally.get("listings_cut_off") and not tally.get("sitemaps"):
        return "the later pages of a listing could not be had, and no sitemap makes up for them"
    return None
