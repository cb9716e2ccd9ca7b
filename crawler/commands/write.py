import argparse
import asyncio

from crawler.cli import command
from crawler.errors import CannotRun, Incomplete
from crawler.frontier import presence
from crawler.frontier.job import Job, job_name
from crawler.monitor.lines import typed
from crawler.store.writer.loop import Writer, store_url
from crawler.wiring.liveness import keep_touching
from crawler.wording import counted

_LOOK_SECONDS = 0.5
_CATCH_UP_SECONDS = 3


class Command(command.JobCommand):
    summary = "Be a job's writer, and crawl nothing"

    async def execute(self, opts: argparse.Namespace) -> None:
        keep_touching(self.settings)
        async with self.redis() as redis:  # the job need not exist yet
            await self.act(Job(redis, job_name(opts.job)), opts)

    async def act(self, job: Job, opts: argparse.Namespace) -> None:
        self._id = presence.new_worker_id()
        self._lease_ms = round(self.settings.getfloat("CRAWLER_LEASE_SECONDS") * 1000)
        writer = Writer(job, store_url(self.settings), self._id, self._lease_ms)
        await self._show_life(job)
        await writer.start()
        job.redis.patient = True
        print(f"Storing the records of job {job.name!r} in {writer.place}", flush=True)
        writing = asyncio.create_task(writer.run())
        watching = asyncio.create_task(self._until_done(job, writer))
        command.on_stop_signal(watching.cancel)
        ended, _ = await asyncio.wait([writing, watching], return_when=asyncio.FIRST_COMPLETED)
        writer.stop()
        await asyncio.wait([writing], timeout=_CATCH_UP_SECONDS)
        writing.cancel()
        await writer.disconnect()
        await asyncio.wait([job.call("evict", worker=self._id)], timeout=1)
        for task in ended:
            if not task.cancelled():
                task.result()

    async def _until_done(self, job: Job, writer: Writer) -> None:
        trouble = None
        while True:
            await self._show_life(job)
            snapshot = await job.look()
            if writer.elsewhere:
                raise CannotRun(f"job {job.name!r} is stored in {writer.elsewhere}, not in {writer.place}")
            if snapshot.store_trouble != trouble:
                trouble = snapshot.store_trouble
                print(f"Waiting: {trouble}" if trouble else "Going on", flush=True)
            has_ended = snapshot.is_done() if snapshot.state == "running" else snapshot.state != "new"
            if has_ended and not snapshot.backlog:
                if snapshot.state == "running":
                    await job.finish(snapshot.run, keep_seen=self.settings.getbool("SCHEDULER_PERSIST"))
                if not self.settings.getbool("CRAWLER_KEEP_WAITING"):
                    if snapshot.rejected:
                        raise Incomplete(
                            f"the database refused {counted(snapshot.rejected, 'record')};"
                            f" `{typed('failed', job.name)}` lists them"
                        )
                    print(f"All records of run {snapshot.number} are stored")
                    return
            await asyncio.sleep(_LOOK_SECONDS)

    async def _show_life(self, job: Job) -> None:
        await presence.evict_dead_local_workers(job.redis)
        about = presence.about(job=job.name, spider="write")
        await job.call("heartbeat", run=0, worker=self._id, about=about, tokens=[], lease_ms=self._lease_ms)
