"""One crawl of several shops, and what it left of each."""

import json
from collections import defaultdict
from contextlib import closing

from crawler.demo import DemoShop, Options
from tests.support.cli import Cli
from tests.support.site import Site

STUB_RESOLVER = json.dumps({"tests.fetch.stub_resolver.StubResolver": 0})


class Outing:
    def __init__(self, folder, stack):
        self.cli = Cli(folder)
        self._stack = stack
        self._sites = {}
        self._starts = []

    def __getitem__(self, name):
        return self._sites[name]

    def site(self, name, pages, *starts, **options):
        site = self._sites[name] = self._stack.enter_context(closing(Site(pages, **options)))
        self._starts += [site.url + start for start in starts]
        return site

    def shop(self, name, start="/search?q=phone", **options):
        shop = self._sites[name] = self._stack.enter_context(DemoShop(Options(**options)))
        self._starts.append(shop.url + start)
        return shop

    def crawl(self, status, **named):
        (self.cli.folder / "urls.txt").write_text("\n".join(self._starts))
        named |= {"EXTENSIONS": STUB_RESOLVER, "CRAWLER_POOL_SIZE": 0}
        self.command = self.cli.start("crawl", "shop", urls="urls.txt", **named).wait(status, timeout=600)
        self._rows = {table: self.cli.rows(table) for table in ("products", "comments")}
        self._failed = defaultdict(dict)
        for line in self.command.stderr.splitlines():
            if "Failed: " in line:
                url, _, reason = line.partition("Failed: ")[2].partition(" (")
                scheme, _, host, path = url.split("/", 3)
                self._failed[f"{scheme}//{host}"][f"/{path}"] = reason.removesuffix(")")
        assert "Traceback" not in self.command.stderr, self.command.stderr
        return self

    def of(self, name):
        """Stands in for a Cli whose database holds only this shop."""
        return Share(self._sites[name].url, self._rows, self._failed)

    def close(self):
        self.cli.close()


class Share:
    def __init__(self, origin, rows, failed):
        self._origin, self._rows = origin, rows
        self.failed = failed[origin]  # path -> reason

    def rows(self, table):
        column = "url" if table == "products" else "product_url"
        return [row for row in self._rows[table] if row[column].startswith(self._origin + "/")]

    @property
    def products(self):
        return {row["url"].removeprefix(self._origin): row for row in self.rows("products")}

    @property
    def authors(self):
        return sorted(row["author"] for row in self.rows("comments"))
