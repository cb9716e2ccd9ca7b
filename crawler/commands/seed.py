import argparse

from crawler.cli import command
from crawler.errors import WrongUsage
from crawler.fetch.fingerprint import Fingerprinter
from crawler.frontier.job import Job
from crawler.monitor.lines import crawl_words, spider_for, typed
from crawler.seeds.arguments import Arguments
from crawler.seeds.start_pages import add_start_pages
from crawler.wording import STAGE_ORDER, counted


class Command(command.Command):
    summary = "Queue start pages for workers to crawl"
    usage = "[URL...] [--file FILE] [--stage STAGE] [--job NAME] [-a NAME=VALUE]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("urls", nargs="*", metavar="URL")
        parser.add_argument("--file", help="a file of URLs")
        parser.add_argument("--stage", default="search", help=f"{', '.join(STAGE_ORDER)} (default: search)")
        parser.add_argument("--job", metavar="NAME", help="the job (default: default)")
        command.add_spider_arguments(parser, "an argument, as for a spider")
        command.add_json_option(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        # URLs that follow an option are left over by the parser.
        opts.urls += [word for word in args if not word.startswith("-")]
        super().run([word for word in args if word.startswith("-")], opts)

    async def execute(self, opts: argparse.Namespace) -> None:
        arguments = _arguments(opts)
        async with self.redis() as redis:
            redis.server.warn_of_risks()
            job = Job(redis, arguments.job)
            before = await job.look()
            if before.state == "running" and not before.backlog:
                await job.finish(before.run, keep_seen=self.settings.getbool("SCHEDULER_PERSIST"))
            seeding = await add_start_pages(
                job, arguments, opts.stage, Fingerprinter(), self.settings, for_workers=True
            )
            number = (await job.look()).number
        seen, started = seeding.offered - seeding.added, bool(seeding.started)
        command.tell(
            opts,
            {"job": job.name, "run": number, "started": started, "queued": seeding.added, "seen": seen},
            f"{'Started' if started else 'Added to the unfinished'} run {number} of job {job.name!r}:"
            f" {counted(seeding.added, opts.stage + ' page')} queued"
            + (f", {seen:,} already seen" if seen else ""),
            f"Next: {typed(' '.join(crawl_words(spider_for([opts.stage]), job.name)))},"
            " unless workers are waiting",
        )


def _arguments(opts: argparse.Namespace) -> Arguments:
    if opts.stage not in STAGE_ORDER:
        raise WrongUsage(f"there is no stage {opts.stage!r}; choose from {', '.join(STAGE_ORDER)}")
    named = {name: value for name, value in (("job", opts.job), ("urls", opts.file)) if value}
    arguments = Arguments.parse(command.spider_arguments(opts) | named, opts.urls)
    if not arguments.has_start_pages:
        raise WrongUsage("give a URL, or --file")
    return arguments
