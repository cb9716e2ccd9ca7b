import argparse
from dataclasses import asdict

from crawler.cli import command
from crawler.cli.stored_job import add_our_price, chosen_job, find_job, point_in_time
from crawler.data_folder import user_path
from crawler.errors import Incomplete, WrongUsage
from crawler.wording import counted

_DAYS = 7


class Command(command.Command):
    summary = "Write a workbook of changes, compared prices, products and reviews"
    usage = "-o FILE.xlsx [--since DATE] [--our-price COLUMN] [--job NAME]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-o", "--output", type=user_path, metavar="FILE", help="an .xlsx file")
        parser.add_argument(
            "--since", metavar="DATE", help=f"list changes from then (default: {_DAYS} days ago)"
        )
        add_our_price(parser)
        parser.add_argument("--job", metavar="NAME", help="only this job (default: every job)")
        command.add_json_option(parser)

    async def execute(self, opts: argparse.Namespace) -> None:
        from crawler.watch.period import Period
        from crawler.watch.report import write_report

        if not opts.output or opts.output.suffix.lower() != ".xlsx":
            raise WrongUsage("name a workbook, as in -o week.xlsx")
        since = point_in_time(opts.since or f"{_DAYS}d", "--since")
        path, found = opts.output, await find_job(self, opts.job)
        with found.open(path) as store:
            job = opts.job and chosen_job(store, opts.job)
            if not (jobs := [job] if job else store.jobs()):
                raise Incomplete(f"nothing has been stored in {store.place}")
            period = Period.read(store, jobs, since, {opts.job or "default": found.outcomes})
            written = write_report(store, job, period, path, opts.our_price)
        troubled = len(period.troubles)
        warning = f"{counted(troubled, 'run')} may have missed changes; the Summary sheet says why."
        command.tell(
            opts,
            {"written_to": path, "since": since.isoformat(), "incomplete_runs": troubled, **asdict(written)},
            f"Wrote {path}: {counted(written.changes, 'change')} since {since:%Y-%m-%d},"
            f" {counted(written.products, 'product')} and {counted(written.reviews, 'review')}",
            warning if troubled else None,
            *written.notices,
        )
