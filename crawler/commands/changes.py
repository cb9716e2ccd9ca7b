import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from datetime import datetime
from decimal import Decimal, InvalidOperation
from itertools import islice
from typing import TypeVar

from crawler.cli import command
from crawler.cli.output import json_line
from crawler.cli.stored_job import (
    StoredJob,
    add_our_price,
    chosen_job,
    find_job,
    point_in_time,
    with_own_columns,
)
from crawler.data_folder import user_path
from crawler.errors import CannotRun, Incomplete, WrongUsage
from crawler.store import Store, open_store
from crawler.store.backends.backend import Fields
from crawler.store.changes import KINDS, LABELS, Change, Changes, Run, Search
from crawler.store.changes.announcements import Unannounced
from crawler.store.changes.text import CHANGES, change_rows, describe, shortened
from crawler.store.changes.turns import turn_to_announce
from crawler.store.export import FORMATS, export
from crawler.store.tables import EMPTY_RUNS
from crawler.urls import without_secrets
from crawler.wording import counted

T = TypeVar("T")

_LISTED = 20
_RARE = ("unpriced", "priced", "unlisted")  # kinds that get a heading only when there are some


class Command(command.Command):
    summary = "List new, repriced, restocked and vanished products, and new reviews"
    usage = "[--job NAME] [--since DATE] [--min-drop PERCENT] [--notify URL] [-o FILE] [--json]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--job", metavar="NAME", help="the job (default: the only one, or default)")
        add("--back", type=int, metavar="N", help="compare each search with N runs ago (default: 1)")
        add("--since", metavar="DATE", help="compare with how things stood then: 2026-03-01, or 7d")
        add("--min-drop", metavar="PERCENT", help="of the changes in price, keep only cuts of this much")
        add(
            "--notify",
            action="append",
            metavar="URL",
            help="send what is unannounced to an Apprise URL; may be repeated (default: $CRAWLER_NOTIFY)",
        )
        add_our_price(parser)
        add("--all", action="store_true", help=f"list more than {_LISTED} of each kind")
        command.add_json_option(parser, "print every change, as one JSON object")
        add(
            "-o",
            "--output",
            type=user_path,
            metavar="FILE",
            help=f"write them to a file: {', '.join(FORMATS)}",
        )

    async def execute(self, opts: argparse.Namespace) -> None:
        from crawler.watch import alerts

        if opts.back is not None and opts.back < 1:
            raise WrongUsage(f"--back must be 1 or more, not {opts.back}")
        if opts.back and opts.since:
            raise WrongUsage("give --back or --since, not both")
        since = None if opts.since is None else point_in_time(opts.since, "--since")
        min_drop = None if opts.min_drop is None else _percentage(opts.min_drop)
        destinations = opts.notify or os.environ.get("CRAWLER_NOTIFY", "").split()
        for url in destinations:
            alerts.check_destination(url)
        found = await find_job(self, opts.job)
        with found.open(opts.output) as store:
            job = chosen_job(store, opts.job, also=_jobs_that_failed(store, opts.job, found))
            changes = Changes(
                store, job, back=opts.back or 1, since=since, min_drop=min_drop, outcomes=found.outcomes
            )
            _show(changes, opts)
            _notify(changes, found.url, destinations, opts.our_price)
            if job not in store.jobs():
                raise Incomplete(f"job {job!r} has stored nothing in {store.place}")


def _jobs_that_failed(store: Store, name: str | None, found: StoredJob) -> list[str]:
    """A job whose runs have all stored nothing can still be asked about, so that its alert is sent."""
    if store.jobs() and not name:
        return []
    ended = [row["job"] for row in store.part(EMPTY_RUNS)]
    return [*ended, name or "default"] if found.outcomes else ended


def _percentage(text: str) -> Decimal:
    try:
        if 0 <= (percent := Decimal(text.strip().removesuffix("%").replace(",", "."))) <= 100:
            return percent
    except InvalidOperation:
        pass
    raise WrongUsage(f"--min-drop takes a percentage from 0 to 100, not {text!r}")


def _show(changes: Changes, opts: argparse.Namespace) -> None:
    lines: Iterable[str] = ()
    if opts.output:
        table, rows = with_own_columns(changes.store, CHANGES, change_rows(changes), changes.job)
        exported = export(table, rows, opts.output)
        lines = [*_heading(changes), f"Wrote {counted(exported.rows, 'row')} to {opts.output}"]
    if opts.json:
        _print_json(changes)
        return
    command.say(*(lines or _lines(changes, None if opts.all else _LISTED)))


def _notify(changes: Changes, store_url: str, destinations: list[str], our_price: str | None) -> None:
    """One destination's failure does not keep the news from the others."""
    from crawler.watch import alerts

    failures = []
    for url in destinations:
        with open_store(store_url) as store, turn_to_announce(store, changes.job):
            news = Unannounced(store, changes, url.strip())
            try:
                if news.changes or news.troubles:
                    alerts.send(url, store, changes.job, news.changes, news.troubles, our_price)
            except CannotRun as error:
                failures.append(error)
                continue
            news.mark_announced()
        told = counted(len(news.changes), "change")
        if news.troubles:
            told += f" and {counted(len(news.troubles), 'incomplete run')}"
        has_news = news.changes or news.troubles
        print(f"Announced {told}" if has_news else "Nothing to announce", file=sys.stderr)
    if failures:
        raise failures[0]


def _print_json(changes: Changes) -> None:
    """Piece by piece, since a first run has millions of new reviews."""
    searches = [
        {"earlier": each.earlier and _run(each.earlier), "latest": _run(each.latest)}
        for each in changes.searches
    ]
    heading: Fields = {
        "job": changes.job,
        "vanished_unknown": changes.why_vanished_unknown(),
        **(searches[-1] if searches else {"earlier": None, "latest": None}),
        "searches": searches,
        "incomplete_runs": [_run(each.run) | {"reason": each.reason} for each in changes.troubles],
    }
    print(json_line(heading).removesuffix("}"), end="")
    lists: dict[str, Iterable[Fields]] = {kind: map(asdict, its) for kind, its in _by_kind(changes).items()}
    for kind, rows in (lists | {"new_reviews": changes.new_reviews()}).items():
        print(f',\n"{kind}":[', end="")
        for place, row in enumerate(rows):
            print("," if place else "", json_line(row), sep="\n", end="")
        print("]", end="")
    print("}")


def _run(run: Run) -> Fields:
    started = run.started.isoformat()
    return {"run": run.id, "started": started, "outcome": run.outcome, "start_url": run.start_url}


def _by_kind(changes: Changes) -> dict[str, list[Change]]:
    found = changes.of_products()
    return {kind: [change for change in found if change.kind == kind] for kind in KINDS}


def _heading(changes: Changes) -> Iterator[str]:
    match changes.searches:
        case []:
            yield f"Job {changes.job!r} has had no run in that time"
        case [search]:
            yield f"Job {changes.job!r}: {_compared(search, changes.since)}"
        case searches:
            yield f"Job {changes.job!r}: {len(searches):,} searches"
            yield from (
                f"  {each.latest.start_url or 'one'}: {_compared(each, changes.since)}" for each in searches
            )
    for trouble in changes.troubles:
        yield f"The run of {_started(trouble.run)} may have missed changes: {trouble.reason}"


def _compared(search: Search, since: datetime | None) -> str:
    if since and not search.earlier and len(search.runs) > 1:
        return f"the run of {_started(search.latest)}, since its first, of {_started(search.runs[0])}"
    if not search.earlier:
        return f"the run of {_started(search.latest)}, with no run to compare it with, so all is new"
    return f"the run of {_started(search.latest)}, since the run of {_started(search.earlier)}"


def _started(run: Run) -> str:
    return f"{run.started:%Y-%m-%d %H:%M:%S} UTC"


def _lines(changes: Changes, most: int | None) -> Iterator[str]:
    yield from _heading(changes)
    by_kind = _by_kind(changes)
    if not any(by_kind.values()) and not changes.has_evidence:
        return  # a row of zeros would say that nothing has changed
    for kind, found in by_kind.items():
        if kind == "vanished" and not found and (why := changes.why_vanished_unknown()):
            yield f"{LABELS[kind]}: unknown, since {why.partition(':')[0]}"
        elif found or kind not in _RARE:
            yield from _section(kind, found, _product, most)
    yield from _section("new_reviews", changes.new_reviews(), _review, most)


def _section(kind: str, found: Iterable[T], line: Callable[[T], str], most: int | None) -> Iterator[str]:
    remaining = iter(found)
    listed = list(map(line, islice(remaining, most)))
    more = sum(1 for _ in remaining)
    yield f"{LABELS[kind]}: {len(listed) + more:,}"
    yield from listed
    if more:
        yield f"  and {more:,} more, which --all lists"


def _product(change: Change) -> str:
    return _line(describe(change), without_secrets(change.url))


def _review(row: Fields) -> str:
    stars = "" if row["rating"] is None else f"{row['rating']:g}/5"
    text = shortened(row["title"] or row["body"])
    return _line(stars, shortened(row["author"]), text and f'"{text}"', without_secrets(row["product_url"]))


def _line(*parts: str) -> str:
    return "  " + "  ".join(filter(None, parts))
