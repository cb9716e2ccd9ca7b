import argparse
import os
import sys

from crawler.cli import command
from crawler.frontier import presence
from crawler.frontier.job import Job
from crawler.monitor.lines import queued_again, spider_for, typed
from crawler.urls import without_secrets
from crawler.wording import STAGE_ORDER


class Command(command.JobCommand):
    summary = "List the pages that failed, with their reasons, or try them again"
    usage = "[--job NAME] [--retry]"
    _spider: str | None = None  # to run once the pages are queued again

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--retry",
            action="store_true",
            help="queue them again, and crawl them here unless workers will",
        )
        command.add_json_option(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        super().run(args, opts)
        if self._spider:
            settings = [f"--set={each}" for each in (*opts.set, "CRAWLER_KEEP_WAITING=0")]
            crawl = ["crawl", self._spider, "-a", f"job={opts.job}", *settings]
            sys.stdout.flush()
            if opts.json:  # the crawl's summary must not follow the JSON
                os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            launcher = sys.orig_argv[: len(sys.orig_argv) - len(sys.argv)]
            os.execv(sys.executable, [sys.executable, *launcher[1:], *crawl])

    async def act(self, job: Job, opts: argparse.Namespace) -> None:
        snapshot = await job.look()
        if not opts.retry:
            await self._list(job, snapshot.run, opts)
            return
        pages, records = await job.retry_failed(snapshot.run)
        result = {"job": job.name, "queued_pages": pages, "queued_records": records}
        if not pages + records:
            why = " (it was cancelled)" if snapshot.state == "cancelled" else ""
            command.tell(opts, result, f"Job {job.name!r} has nothing to retry{why}")
            return
        command.tell(opts, result, queued_again(pages, records))
        await presence.evict_dead_local_workers(job.redis)
        workers = (await presence.workers(job.redis)).values()
        served = {stage for facts in workers if facts["job"] == job.name for stage in facts.get("stages", ())}
        waiting = {stage for stage, counts in (await job.look()).stages.items() if counts.open}
        # A page may lead to pages of every later stage.
        needed = STAGE_ORDER[min(map(STAGE_ORDER.index, waiting & set(STAGE_ORDER)), default=0) :]
        if set(snapshot.stages) <= set(STAGE_ORDER) and not served >= set(needed) & set(snapshot.stages):
            self._spider = spider_for(snapshot.stages)

    async def _list(self, job: Job, run: int, opts: argparse.Namespace) -> None:
        failures = [
            {"stage": stage, "url": without_secrets(url), "reason": reason}
            for listed in (job.failed(run), job.rejected(run))
            async for stage, url, reason in listed
        ]
        command.tell(opts, failures, *map("{stage:<9} {url}  {reason}".format_map, failures))
        count = len(failures)
        hint = f"{count:,} in all; `{typed('failed --retry', job.name)}` tries them again"
        print(hint if count else f"Nothing has failed in job {job.name!r}", file=sys.stderr)
