import argparse
import sys
from collections.abc import Iterable
from dataclasses import asdict

from crawler.cli import command
from crawler.cli.output import json_line
from crawler.cli.stored_job import chosen_job, find_job, with_own_columns
from crawler.data_folder import user_path
from crawler.errors import WrongUsage
from crawler.store.backends.backend import Fields
from crawler.store.export import FORMATS, csv, export
from crawler.store.tables import READABLE, Table
from crawler.wording import counted, printable


class Command(command.Command):
    summary = "Write a table as CSV, JSON Lines, Parquet or XLSX"
    usage = "TABLE -o FILE [--columns NAME,...] [--job NAME]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("table", nargs="?", metavar="TABLE", help=", ".join(READABLE))
        formats = f"{', '.join(FORMATS)}, or - for standard output"
        parser.add_argument("-o", "--output", type=user_path, metavar="FILE", help=formats)
        parser.add_argument("--format", choices=("jsonl", "csv"), help="of standard output (default: jsonl)")
        parser.add_argument(
            "--columns", action="append", metavar="NAME,...", help="only these columns, in this order"
        )
        command.add_json_option(parser)
        parser.add_argument("--job", metavar="NAME", help="only what this job has seen (default: everything)")

    async def execute(self, opts: argparse.Namespace) -> None:
        if opts.table not in READABLE:
            unknown = f"there is no table {opts.table!r}" if opts.table else "name a table"
            raise WrongUsage(f"{unknown}; choose from {', '.join(READABLE)}")
        if not opts.output:
            raise WrongUsage(f"name a file, as in -o {opts.table}.xlsx, or -o - for standard output")
        path = None if str(opts.output) == "-" else opts.output
        if opts.format and path:
            raise WrongUsage("--format goes with -o -; a file's name chooses its format")
        if opts.format == "csv" and opts.json:
            raise WrongUsage("--json and --format csv would both write to standard output; choose one")
        with (await find_job(self, opts.job)).open(path) as store:
            job = chosen_job(store, opts.job) if opts.job else None
            table, rows = with_own_columns(store, READABLE[opts.table], store.rows(opts.table, job), job)
            if opts.columns is not None:
                table, rows = table.narrowed(_chosen_columns(table, opts.columns), rows)
            if not path:
                _print(table, rows, opts.format)
                return
            exported = export(table, rows, path)
        command.tell(
            opts,
            {"table": opts.table, "written_to": path, "columns": table.public, **asdict(exported)},
            f"Wrote {counted(exported.rows, 'row')} of {opts.table} from {store.place} to {path}",
            exported.notice,
        )


def _chosen_columns(table: Table, lists: list[str]) -> list[str]:
    """Case does not count. A name with a comma is given in a --columns of its own."""
    known = {name.casefold(): name for name in table.public} | {name: name for name in table.public}
    chosen = []
    for text in lists:
        for typed in filter(None, map(str.strip, [text] if text in known else text.split(","))):
            if not (name := known.get(typed) or known.get(typed.casefold())):
                raise WrongUsage(
                    f"{table.name} has no column {typed!r}; choose from {', '.join(table.public)}"
                )
            chosen.append(name)
    if not chosen:
        raise WrongUsage(f"--columns names none; choose from {', '.join(table.public)}")
    return list(dict.fromkeys(chosen))


def _print(table: Table, rows: Iterable[Fields], kind: str | None) -> None:
    if kind == "csv":
        csv.write_to(sys.stdout, table, map(_for_terminal, rows) if sys.stdout.isatty() else rows)
    else:
        sys.stdout.writelines(f"{json_line(row)}\n" for row in rows)


def _for_terminal(row: Fields) -> Fields:
    texts = {name: json_line(value) for name, value in row.items() if isinstance(value, list | dict)}
    return row | texts | {name: printable(value) for name, value in row.items() if isinstance(value, str)}
