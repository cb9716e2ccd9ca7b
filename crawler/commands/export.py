import argparse
from pathlib import Path

from crawler.cli import command
from crawler.cli.stored_job import chosen_job, export_with_lists, find_job
from crawler.errors import WrongUsage
from crawler.monitor.wording import counted
from crawler.store import describe, open_store
from crawler.store.export import FORMATS, check_target
from crawler.store.tables import READABLE


class Command(command.Command):
    def syntax(self) -> str:
        return "TABLE -o FILE [--job NAME]"

    def short_desc(self) -> str:
        return "Write a table as CSV, JSON Lines, Parquet or XLSX"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("table", nargs="?", metavar="TABLE", help=", ".join(READABLE))
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=", ".join(FORMATS))
        parser.add_argument("--job", metavar="NAME", help="only what this job has seen (default: everything)")

    async def execute(self, opts: argparse.Namespace) -> None:
        if opts.table not in READABLE:
            unknown = f"there is no table {opts.table!r}" if opts.table else "name a table"
            raise WrongUsage(f"{unknown}; choose from {', '.join(READABLE)}")
        if not opts.output:
            raise WrongUsage(f"name a file, as in -o {opts.table}.xlsx")
        path, url = opts.output.expanduser(), (await find_job(self, opts.job)).url
        check_target(path, url)
        command.stop_at_once_on_signal()
        with open_store(url, create=False) as store:
            job = chosen_job(store, url, opts.job) if opts.job else None
            exported = export_with_lists(store, READABLE[opts.table], store.rows(opts.table, job), job, path)
        command.say(f"Wrote {counted(exported.rows, 'row')} of {opts.table} from {describe(url)} to {path}")
        if exported.notice:
            command.say(exported.notice)
