"""The shop's options as command-line flags."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from crawler.demo.options import CODES, CURRENCIES, STYLES, Options


def add_arguments(parser: ArgumentParser) -> None:
    """Add one flag for each field of Options."""
    group = parser.add_argument_group("Demo shop")
    defaults = Options()

    def flag(name: str, kind: type, metavar: str | tuple[str, str], purpose: str) -> None:
        default = getattr(defaults, name.replace("-", "_"))
        group.add_argument(
            f"--{name}",
            type=kind,
            metavar=metavar,
            nargs=len(metavar) if isinstance(metavar, tuple) else None,
            default=default,
            help=f"{purpose} (default: %(default)r)" if default else purpose,
        )

    flag("seed", int, "N", "chooses the contents")
    flag("style", str, "NAME", f"how pages are written: {', '.join(STYLES)}")
    flag("products", int, "N", "products in the shop")
    flag("page-size", int, "N", "products on a search page")
    flag("reviews", int, ("MIN", "MAX"), "reviews of each product")
    flag("reviews-per-page", int, "N", "reviews on a review page")
    flag("review-cap", int, "N", "show only a product's newest N reviews, but declare them all")
    flag("variants", int, "N", "variants of each product")
    flag("codes", str, "NAME", f"the best code that a product shows: {', '.join(CODES)}")
    flag("currency", str, "CODE", ", ".join(CURRENCIES))
    flag("price-level", int, "PERCENT", "makes every price higher or lower")
    flag("padding", int, "BYTES", "extra navigation on each page")
    flag("latency", float, "SECONDS", "wait before each answer")
    flag("rate-limit", float, "N", "answer 429 beyond N requests a second")
    flag("retry-after", int, "SECONDS", "send this Retry-After with each 429")
    flag("fault-rate", float, "SHARE", "share of pages, from 0 to 1, that answer 5xx before they pass")
    flag("robots", str, "TEXT", "the text of robots.txt")


def from_arguments(namespace: Namespace) -> Options:
    """The options that the flags describe. Raises WrongUsage for a value out of range."""
    values = {field.name: getattr(namespace, field.name) for field in fields(Options)}
    values["reviews"] = tuple(values["reviews"])
    return Options(**values)
