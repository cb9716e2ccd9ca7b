import argparse
import asyncio
from contextlib import suppress

from crawler.cli import command
from crawler.cli.output import print_json
from crawler.frontier.job import Job, job_names
from crawler.frontier.presence import evict_dead_local_workers
from crawler.monitor import lines
from crawler.monitor.status import Status
from crawler.store import Report, StoreUnavailable, open_store
from crawler.store.writer.loop import store_url_of
from crawler.wording import duration


class Command(command.Command):
    summary = "Show how far each job is, and what holds it up"
    usage = "[--job NAME] [--json]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--job", metavar="NAME", help="only this job")
        command.add_json_option(parser)

    async def execute(self, opts: argparse.Namespace) -> None:
        async with self.redis() as redis:
            await evict_dead_local_workers(redis)
            if opts.job:
                jobs = [await command.existing_job(redis, opts.job)]
            else:
                jobs = [Job(redis, name) for name in await job_names(redis)]
            statuses = [await Status.read(job, await job.look()) for job in jobs]
        for status in statuses:
            status.report = await asyncio.to_thread(self._report, status)
        if opts.json:
            print_json({"jobs": [status.as_json() for status in statuses]})
            return
        if not statuses:
            command.say(f"No job has been started in {redis.server.name}")
        for status in statuses:
            _show(status)

    def _report(self, status: Status) -> Report | None:
        """The run's totals, or None if the job's database cannot be reached from here."""
        url = store_url_of(status.snapshot, self.settings)
        with suppress(StoreUnavailable), open_store(url, create=False) as store:
            if store.id == status.snapshot.store_id:
                return store.report(status.job, status.snapshot.run)
        return None


def _show(status: Status) -> None:
    command.say(
        f"Job {status.job!r}, run {status.snapshot.number}: {status.state} after {duration(status.seconds)}"
    )
    command.say(*lines.stage_table(status), *lines.fleet_lines(status))
    if status.snapshot.store_place:
        command.say(f"  stored: {lines.stored(status)}")
    command.say(*lines.result_lines(status))
