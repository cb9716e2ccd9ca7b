"""The products that a run found, against those that its shops declare. Pages count both as they commit."""

from collections.abc import Mapping

# Each opens the name of a count, which ends with the shop.
CUT_OFF = "cut off: "
SITEMAP_READ = "sitemap: "
LOSS_IN_DOUBT = "loss in doubt: "  # the writer sets this one, to a number of products


def unproved_loss(shop: str, products: int) -> str:
    return (
        f"{products:,} products of {shop} went missing at once; until that is proved, it counts as an outage"
    )


def why_short(tally: Mapping[str, int]) -> str | None:
    """For a run in which no page failed, and yet the shop has products that it lacks."""
    for name, count in sorted(tally.items()):
        if count and name.startswith(LOSS_IN_DOUBT):
            return unproved_loss(name.removeprefix(LOSS_IN_DOUBT), count)
    found, declared = tally.get("products_listed", 0), tally.get("products_declared", 0)
    if found < declared and not tally.get("products_declared_roughly"):
        return f"{found:,} of {declared:,} declared products were found"
    for name, count in tally.items():
        shop = name.removeprefix(CUT_OFF)
        if count and shop != name and not tally.get(SITEMAP_READ + shop):
            return (
                f"the later pages of a listing at {shop} could not be had, and no sitemap makes up for them"
            )
    return None
