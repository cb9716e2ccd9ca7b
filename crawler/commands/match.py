import argparse
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from crawler.cli import command
from crawler.cli.output import print_rows
from crawler.cli.stored_job import chosen_job, find_job
from crawler.data_folder import user_path
from crawler.errors import Incomplete
from crawler.urls import without_secrets
from crawler.wording import counted

if TYPE_CHECKING:
    from crawler.watch.filling.matched import MatchedLine

_LISTED = 20


class Command(command.Command):
    summary = "Find the products of your list in the crawled shops, and fill in their addresses"
    usage = "LIST [-o FILE] [--json] [--job NAME] [--all]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add(
            "list",
            type=user_path,
            metavar="LIST",
            help="a CSV or XLSX file with your products' names or codes",
        )
        add(
            "-o",
            "--output",
            type=user_path,
            metavar="FILE",
            help="write the list with the sure addresses in it",
        )
        command.add_json_option(parser, "print the candidates for each row and shop, the best first")
        add("--job", metavar="NAME", help="only this job's shops (default: every job's)")
        add("--all", action="store_true", help=f"list more than {_LISTED} rows")

    async def execute(self, opts: argparse.Namespace) -> None:
        from crawler.watch.filling.filled import check_name, write_filled
        from crawler.watch.filling.matched import match_list
        from crawler.watch.filling.user_list import UserList

        path, found = opts.output, await find_job(self, opts.job)
        command.stop_at_once_on_signal()
        source = UserList(opts.list)
        if path:
            check_name(path, source.path)
        with found.open() as store:
            if not store.jobs():
                raise Incomplete(f"there is no product in {store.place}; crawl the shops first")
            lines = match_list(source, store, opts.job and chosen_job(store, opts.job))
        to_check = path and write_filled(source, lines, path)
        if opts.json:
            _print_json(lines, names_sheets=len(source.tables) > 1)
            return
        if path:
            written = f"Wrote {path} with the sure addresses. The candidates to check are in {to_check}."
            command.say(_summary(lines), written)
        else:
            command.say(*_listing(lines, None if opts.all else _LISTED), _summary(lines))
            command.say("-o FILE writes the list with the sure addresses filled in, and the rest to check.")


def _print_json(lines: Sequence["MatchedLine"], *, names_sheets: bool) -> None:
    rows = (
        {"row": each.line.number, "shop": shop, "url": without_secrets(candidate.price.url)}
        | {"name": candidate.price.name, "sure": candidate.is_sure}
        | ({"sheet": each.line.table.sheet} if names_sheets else {})
        for each in lines
        for shop, candidates in each.candidates.items()
        for candidate in candidates
    )
    print_rows(rows)


def _listing(lines: Sequence["MatchedLine"], most: int | None) -> Iterator[str]:
    lines = [each for each in lines if each.candidates or not each.listed]
    for each in lines[:most]:
        yield f"Row {each.line.number}: {each.name}"
        for shop, candidates in each.candidates.items():
            for candidate in candidates[:1] if candidates[0].is_sure else candidates:
                yield f"  {shop}  {candidate.price.name}  ({candidate.doubt or 'sure'})"
        if not each.candidates:
            yield "  no shop has anything like it"
    if more := len(lines) - len(lines[:most]):
        yield f"--all lists the other {counted(more, 'row')}."


def _summary(lines: Sequence["MatchedLine"]) -> str:
    firsts = [first for each in lines for first, *_ in each.candidates.values()]
    sure, nowhere = sum(each.is_sure for each in firsts), sum(not (e.candidates or e.listed) for e in lines)
    return (
        f"{counted(len(lines), 'row')}: {sure:,} sure match{'' if sure == 1 else 'es'},"
        f" {len(firsts) - sure:,} to check, and {counted(nowhere, 'row')} with no candidate"
    )
