import argparse
import signal
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from itertools import islice

from crawler.cli import command
from crawler.cli.stored_job import chosen_job, find_job
from crawler.errors import WrongUsage
from crawler.store import open_store
from crawler.store.backend import Fields
from crawler.store.changes import Changes
from crawler.store.export.columns import as_json
from crawler.urls import without_secrets

_LISTED = 20
_WIDEST = 60


class Command(command.Command):
    def syntax(self) -> str:
        return "[--job NAME] [--back N] [--all] [--json]"

    def short_desc(self) -> str:
        return "List new, repriced, restocked and vanished products, and new reviews"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--job", metavar="NAME", help="the job (default: the only one, or default)")
        parser.add_argument(
            "--back", type=int, default=1, metavar="N", help="compare with N runs ago (default: 1)"
        )
        parser.add_argument("--all", action="store_true", help=f"list more than {_LISTED} of each kind")
        parser.add_argument("--json", action="store_true", help="print every change, as one JSON object")

    async def execute(self, opts: argparse.Namespace) -> None:
        if opts.back < 1:
            raise WrongUsage(f"--back must be 1 or more, not {opts.back}")
        found = await find_job(self, opts.job)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # asyncio's would wait for the list to end
        with open_store(found.url, create=False) as store:
            job = chosen_job(store, found.url, opts.job)
            changes = Changes(store, job, opts.back, found.outcomes)
            if opts.json:
                _print_json(job, changes)
            else:
                for line in _lines(job, changes, None if opts.all else _LISTED):
                    command.say(line)


def _print_json(job: str, changes: Changes) -> None:
    """Piece by piece, since a first run has millions of new reviews."""
    heading: Fields = {"job": job, "vanished_unknown": changes.why_none_vanished()}
    for name, run in (("earlier", changes.earlier), ("latest", changes.latest)):
        heading[name] = run and {
            "run": run["run"],
            "started": _start(run).isoformat(),
            "outcome": run["outcome"],
        }
    print(as_json(heading).removesuffix("}"), end="")
    for kind, rows in changes.by_kind().items():
        print(f',\n"{kind}":[', end="")
        for place, row in enumerate(rows):
            print("," if place else "", as_json(row), sep="\n", end="")
        print("]", end="")
    print("}")


def _lines(job: str, changes: Changes, most: int | None) -> Iterator[str]:
    latest, earlier = (
        run and f"{_start(run):%Y-%m-%d %H:%M:%S} UTC" for run in (changes.latest, changes.earlier)
    )
    since = f"since the run of {earlier}" if earlier else "with no run to compare it with, so all is new"
    yield f"Job {job!r}: the run of {latest}, {since}"
    for kind, rows in changes.by_kind().items():
        label = kind.replace("_", " ").capitalize()
        if kind == "vanished" and (why := changes.why_none_vanished()):
            yield f"{label}: unknown, since {why}"
            continue
        lines = list(map(_review if kind == "new_reviews" else _product, islice(rows, most)))
        more = sum(1 for _ in rows)
        yield f"{label}: {len(lines) + more:,}"
        yield from lines
        if more:
            yield f"  and {more:,} more, which --all lists"


def _start(run: Fields) -> datetime:
    return datetime.fromtimestamp(run["run"] // 1000, UTC)


def _product(row: Fields) -> str:
    terms = _price(row["price"], row["currency"])
    if "old_price" in row:
        terms = f"{_price(row['old_price'], row['old_currency'])} -> {terms}"
    elif "old_availability" in row:
        terms = f"{row['old_availability']} -> {row['availability']}"
    return _line(_short(row["name"]), terms, without_secrets(row["url"]))


def _review(row: Fields) -> str:
    stars = "" if row["rating"] is None else f"{row['rating']:g}/5"
    text = _short(row["title"] or row["body"])
    return _line(stars, _short(row["author"]), text and f'"{text}"', without_secrets(row["product_url"]))


def _price(amount: Decimal | None, currency: str | None) -> str:
    if amount is None:
        return ""
    cents = f"{amount:.2f}"
    return f"{cents if Decimal(cents) == amount else f'{amount:f}'} {currency or ''}".rstrip()


def _short(text: str | None) -> str:
    return f"{text[: _WIDEST - 1]}…" if text and len(text) > _WIDEST else text or ""


def _line(*parts: str) -> str:
    return "  " + "  ".join(filter(None, parts))
