import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.cli.command import add_json_option
from crawler.cli.output import print_json
from crawler.cli.preview import PreviewCommand, draw
from crawler.data_folder import user_path
from crawler.errors import Incomplete, WrongUsage
from crawler.seeds.arguments import read_rules
from crawler.store.export import replacing

if TYPE_CHECKING:
    from crawler.extract.rules.teaching import Lesson

_HELP = """\
Finds each value on its page, tries each place that has it on other pages of the shop, and writes a rule for
the place that holds up. FIELD is a product's, such as price or name; a new name, such as delivery; a
review's, such as review.author; or a listing's products or next, whose VALUE is a link's address or words.
A second example follows its own URL."""


class Command(PreviewCommand):
    summary = "Correct a field or add one, from a value that you see on a page"
    usage = "URL FIELD=VALUE... [URL FIELD=VALUE...] [-o RULES] [--json]"

    def long_desc(self) -> str:
        return _HELP

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-o", "--output", type=user_path, metavar="RULES", help="the rules file to write or add to"
        )
        parser.add_argument(
            "--from", dest="start", metavar="URL", help="a listing to take the other pages from"
        )
        parser.add_argument(
            "--constant", action="append", default=[], metavar="FIELD=VALUE", help="a value for every product"
        )
        add_json_option(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.preview.lesson_lines import as_json, lesson_lines

        file: Path | None = opts.output
        if file and not file.parent.is_dir():
            raise WrongUsage(f"cannot write {file}: there is no folder {file.parent}")
        if file and file.exists():
            read_rules(str(file))
            self.arguments.setdefault("site", str(file))  # for its login, and its other rules
        shop, lessons = self._lessons(args, opts)
        learnt = [each for each in lessons if not each.problem]
        if file and learnt:
            _write(file, shop, learnt)
        if opts.json:
            written = str(file) if file and learnt else None
            print_json({"shop": shop, "written_to": written, "fields": list(map(as_json, lessons))})
        else:
            draw(line for lesson in lessons for line in (*lesson_lines(lesson), ""))
            if learnt:
                written = f"Written to {file}. Crawl with -a site={file}"
                print(written if file else "To keep this, add -o shops.toml")
        if unclear := [each for each in lessons if each.problem]:
            raise Incomplete(f"no rule for {unclear[0].field}: {unclear[0].problem}")

    def _lessons(self, args: list[str], opts: argparse.Namespace) -> tuple[str, list["Lesson"]]:
        from crawler.extract import rules
        from crawler.extract.rules.file import shop_name
        from crawler.extract.rules.teaching import teach
        from crawler.preview.examples import parse_examples, start_of_sample
        from crawler.preview.specimens import specimens_for
        from crawler.preview.tour import Tour

        examples, constants = parse_examples(args, opts.constant)
        start, url = start_of_sample(opts.start, examples), next(iter(examples))
        layouts = self.stored_layouts()
        for name in ("only", "query"):
            self.arguments.pop(name, None)
        own, pages = self.look(
            url, lambda visit, response: specimens_for(Tour(visit, response, layouts), examples, start)
        )
        fields = dict.fromkeys(field for typed in examples.values() for field in typed)
        by_field = {
            field: [(own[each], typed[field]) for each, typed in examples.items() if field in typed]
            for field in fields
        }
        text = read_rules(self.arguments["site"]) if "site" in self.arguments else ""
        # The rules go under the host that answered, since a crawl looks them up by that.
        return shop_name(own[url].url), teach(by_field, constants, pages, rules.parse(text, own[url].url))


def _write(file: Path, shop: str, lessons: list["Lesson"]) -> None:
    """The file is read again, since its user may have saved it while the shop was asked."""
    from crawler.extract.rules.teaching.writing import with_lessons

    saved = file.read_bytes().decode() if file.exists() and read_rules(str(file)) else ""
    with replacing(file) as unfinished:
        unfinished.write_bytes(with_lessons(saved, shop, lessons).encode())
