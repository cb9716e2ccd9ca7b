import argparse
from pathlib import Path

from crawler.cli import command
from crawler.cli.output import print_json
from crawler.data_folder import user_path
from crawler.errors import Incomplete, WrongUsage
from crawler.frontier.job import job_name
from crawler.graph.answers import answers, as_json
from crawler.graph.model import Node, build
from crawler.monitor.lines import typed
from crawler.store import Store, open_store
from crawler.store.export import replacing
from crawler.store.writer.loop import store_url

_FORMATS = (".html", ".graphml", ".gexf", ".csv")
_LISTED = 20


class Command(command.Command):
    summary = "List a link map's broken links and redirects, and draw or export it"
    usage = "[-o FILE]... [--job NAME] [--all]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-o",
            "--output",
            action="append",
            default=[],
            type=user_path,
            metavar="FILE",
            help=", ".join(_FORMATS),
        )
        parser.add_argument("--job", default="default", metavar="NAME", help="the job (default: default)")
        parser.add_argument("--all", action="store_true", help="list every broken link and redirect")
        command.add_json_option(parser)

    async def execute(self, opts: argparse.Namespace) -> None:
        for path in opts.output:
            if path.suffix.lower() not in _FORMATS:
                raise WrongUsage(f"cannot tell the format of {path}; end its name in {', '.join(_FORMATS)}")
        job, url = job_name(opts.job), store_url(self.settings)
        with open_store(url, create=False) as store:
            nodes = build(store.rows("pages", job), store.rows("links", job))
            if not nodes:
                crawl = typed("crawl links -a url=URL")
                raise Incomplete(f"job {job!r} has no link map in {store.place}; `{crawl}` makes one")
            # Before anything is printed, so that `| head` cuts no file short.
            written = [_write(path, nodes, store, job) for path in opts.output]
        if opts.json:
            print_json(as_json(nodes) | {"written_to": opts.output})
        else:
            command.say(*answers(nodes, None if opts.all else _LISTED), *written)


def _write(path: Path, nodes: list[Node], store: Store, job: str) -> str:
    from crawler.graph import formats, picture

    writers = {".graphml": formats.write_graphml, ".gexf": formats.write_gexf, ".csv": formats.write_csv}
    notice = None
    with replacing(path) as unfinished, unfinished.open("wb") as file:
        if writer := writers.get(path.suffix.lower()):
            writer(nodes, store.rows("links", job), file)
        else:
            notice = picture.write_picture(nodes, file)
    return f"Wrote {path}" + (f". {notice}" if notice else "")
