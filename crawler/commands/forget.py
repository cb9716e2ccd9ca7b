import argparse
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack, redirect_stdout
from dataclasses import dataclass, field
from datetime import datetime

from crawler.cli import command
from crawler.cli.stored_job import find_job, point_in_time
from crawler.data_folder import data_folder
from crawler.errors import CannotRun, WrongUsage
from crawler.fetch import cache
from crawler.frontier import keys, presence
from crawler.frontier.job import Job, job_name, job_names
from crawler.frontier.redis.client import RedisClient
from crawler.items import shop_of
from crawler.monitor.dashboard.plans import Plans
from crawler.monitor.lines import typed
from crawler.store import describe, open_store
from crawler.store.backends.location import kind_of, sqlite_path
from crawler.store.forgetting import Forgotten, Selection, forget
from crawler.store.runs.outcome import waiting_outcomes
from crawler.store.values import moment, run_start
from crawler.urls import start_url
from crawler.wording import counted

# The tables that are worth a mention, and what a row of each is called.
_NOUNS = {
    "products": "product",
    "comments": "review",
    "price_history": "price",
    "offers": "variant",
    "offer_history": "variant price",
    "runs": "run",
    "empty_runs": "empty run",
    "watch_lists": "listed URL",
    "layouts": "layout",
    "pages": "mapped page",
    "links": "link",
}


@dataclass
class _InRedis:
    jobs: list[Job] = field(default_factory=list)  # that go whole
    reports: list[tuple[Job, int]] = field(default_factory=list)  # of a job's last run, which name its pages
    endings: list[tuple[Job, bytes]] = field(default_factory=list)  # that would bring a run back

    async def remove(self) -> None:
        for job in self.jobs:
            await job.delete()
        for job, run in self.reports:
            await job.retire(run)
        for job, entry in self.endings:
            await job.redis.command("LREM", job.key(keys.ENDINGS), 1, entry)


class Command(command.Command):
    summary = "Remove a job, a shop or old data from the database, Redis and the cache"
    usage = "[--job NAME] [--shop HOST] [--before DATE] [--yes]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--job", metavar="NAME", help="only this job's")
        parser.add_argument("--shop", metavar="HOST", help="only this shop's: its host, or any of its URLs")
        parser.add_argument("--before", metavar="DATE", help="only what is older: 2026-03-01, or 90d")
        parser.add_argument("-y", "--yes", action="store_true", help="do not ask")
        parser.add_argument("--dry-run", action="store_true", help="only show what would go")
        command.add_json_option(parser)

    async def execute(self, opts: argparse.Namespace) -> None:
        if opts.json and not (opts.yes or opts.dry_run):
            raise WrongUsage("--json asks no question, so add --yes or --dry-run")
        # The JSON alone goes to standard output.
        with redirect_stdout(sys.stderr if opts.json else sys.stdout):
            result = await self._forget(opts)
        command.tell(opts, result)

    async def _forget(self, opts: argparse.Namespace) -> dict[str, object]:
        selection = _selection(opts)
        url = (await find_job(self, opts.job)).url
        async with AsyncExitStack() as stack:
            has_file = kind_of(url) != "sqlite" or sqlite_path(url).exists()
            store = stack.enter_context(open_store(url)) if has_file else None
            has_redis = self.settings.get("REDIS_URL") or data_folder(self.settings).exists()
            redis = await stack.enter_async_context(self.redis()) if has_redis else None
            store_id = store.id if store else None
            command.stop_at_once_on_signal()

            stored = forget(store, selection, dry_run=True) if store else Forgotten()
            queued = await _in_redis(redis, selection, stored, store_id)
            cached = await self._cache(selection, stored, dry_run=True)
            files = [] if selection.before else Plans(self.settings).files_of(selection.job, selection.shop)
            lines = list(_lines(describe(url), stored, queued, cached))
            lines += [f"  from the dashboard's crawls: {file}" for file in files]
            result: dict[str, object] = {
                "dry_run": opts.dry_run,
                "rows": {table: stored.rows[table] for table in _NOUNS},
                "jobs": [job.name for job in queued.jobs],
                "cached_pages": cached,
            }
            if not lines:
                command.say(f"Nothing to forget in {describe(url)}, Redis or the cache")
                return result
            command.say("This would remove:" if opts.dry_run or not opts.yes else "Removing:", *lines)
            if opts.dry_run:
                return result
            if not opts.yes:
                _confirm()
                queued = await _in_redis(redis, selection, stored, store_id)  # a crawl may have begun

            # The database goes last, since it says what a second attempt has to look for.
            await queued.remove()
            if redis:
                await _drop_templates(redis)
            for file in files:
                file.unlink(missing_ok=True)
            await self._cache(selection, stored, dry_run=False)
            if store:
                forget(store, selection, dry_run=False)
                store.compact()
            if redis:
                await _rewrite_log(redis)
            command.say("Forgotten")
            if self.settings.getpriority("HTTPCACHE_STORAGE"):
                command.say("The cache that HTTPCACHE_STORAGE names cannot be searched, and stays as it is")
            return result

    async def _cache(self, selection: Selection, stored: Forgotten, *, dry_run: bool) -> int:
        """Removes cached pages. For a job, those of its products, and of shops that no other job has."""
        before = datetime.fromisoformat(selection.before) if selection.before else None
        if not selection.job:
            return await cache.forget(self.settings, shop=selection.shop, before=before, dry_run=dry_run)
        removed = 0
        for shop in sorted(set(map(shop_of, stored.urls))):
            urls = None if shop in stored.shops else stored.urls
            removed += await cache.forget(self.settings, shop=shop, before=before, urls=urls, dry_run=dry_run)
        return removed


def _selection(opts: argparse.Namespace) -> Selection:
    if opts.job is opts.shop is opts.before is None:
        raise WrongUsage("say what to forget: --job NAME, --shop HOST, --before DATE, or several of them")
    shop = opts.shop
    return Selection(
        job=None if opts.job is None else job_name(opts.job),
        shop=None if shop is None else shop_of(start_url(shop if "://" in shop else f"https://{shop}")),
        before=None if opts.before is None else moment(point_in_time(opts.before, "--before").isoformat()),
    )


async def _in_redis(
    redis: RedisClient | None, selection: Selection, stored: Forgotten, store_id: str | None
) -> _InRedis:
    found = _InRedis()
    if not redis:
        return found
    await presence.evict_dead_local_workers(redis)
    at_work = {facts["job"] for facts in (await presence.workers(redis)).values()}
    for name in await job_names(redis):
        job = Job(redis, name)
        snapshot = await job.look()
        for ended in await waiting_outcomes(job):
            if ended.store_id == store_id and selection.has(name, ended.start_url, run_start(ended.run)):
                found.endings.append((job, ended.entry))
        is_whole = selection == Selection(job=name)
        is_ours = store_id is not None and snapshot.store_id == store_id
        if not is_whole and not (is_ours and name in stored.jobs):
            continue
        if selection.before and (snapshot.state == "running" or run_start(snapshot.run) >= selection.before):
            continue
        if name in at_work or (snapshot.state == "running" and not is_whole):
            raise CannotRun(f"job {name!r} is not done; let it finish, or first `{typed('cancel', name)}`")
        if is_whole or name not in stored.kept_jobs:
            found.jobs.append(job)
        else:
            found.reports.append((job, snapshot.run))
    return found


async def _drop_templates(redis: RedisClient) -> None:
    """Removes the samples of shops' markup that an earlier release kept, which may name a reviewer."""
    async for key in redis.client.scan_iter(keys.TEMPLATES.format(shop="*", reader="*"), count=10_000):
        await redis.command("DEL", key)


async def _rewrite_log(redis: RedisClient) -> None:
    try:
        await redis.rewrite_log()
    except CannotRun:
        if redis.server.is_private:
            raise
        command.say(f"Ask whoever runs {redis.server.name} for a BGREWRITEAOF, to clear its files too")


def _lines(database: str, stored: Forgotten, queued: _InRedis, cached: int) -> Iterator[str]:
    if rows := [counted(stored.rows[table], noun) for table, noun in _NOUNS.items() if stored.rows[table]]:
        yield f"  from {database}: {', '.join(rows)}"
    for job in queued.jobs:
        yield f"  from Redis: job {job.name!r}, with any pages that it has queued"
    for job, _ in queued.reports:
        yield f"  from Redis: the counts and failed pages of the last run of job {job.name!r}"
    if queued.endings and not (queued.jobs or queued.reports):
        yield f"  from Redis: the outcome of {counted(len(queued.endings), 'run')}"
    if cached:
        yield f"  from the cache: {counted(cached, 'page')}"


def _confirm() -> None:
    print("Remove these for good? [y/N] ", end="", flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if answer.strip().lower() not in ("y", "yes"):
        if not answer:
            print()
        raise CannotRun("nothing was removed" + ("" if answer else "; --yes removes without asking"))
