"""A project that has never heard of Redis, with the one ADDONS line."""

import signal

from tests.support.site import Reply
from tests.support.waiting import wait_for

BOOKS = """
    import scrapy

    class Book(scrapy.Item):
        shelf = scrapy.Field()
        title = scrapy.Field()

    class Books(scrapy.Spider):
        name = "books"

        def __init__(self, site, **kwargs):
            super().__init__(start_urls=[site + "/"], **kwargs)

        def parse(self, response):
            for link in response.css("a::attr(href)").getall():
                yield response.follow(link, self.parse_book, meta={"book": Book(shelf=response.url)})

        def parse_book(self, response):
            book = response.meta["book"]
            book["title"] = response.text
            yield book
"""


def library(open_site, books, page=lambda asked: asked.path):
    titles = sorted(f"/book/{number}" for number in range(books))
    return open_site({"/": "".join(f'<a href="{title}">' for title in titles * 2), "*": page}), titles


def test_workers_share_the_pages_and_the_pace_and_one_may_be_killed(project, open_site, redis_server, gate):
    site, titles = library(open_site, 24, lambda asked: gate.wait() and asked.path)
    project.write(
        BOOKS,
        REDIS_URL=redis_server.url,
        DOWNLOAD_DELAY=0.1,
        DOWNLOAD_DELAY_JITTER=0,
        CONCURRENT_REQUESTS=2,
        CONCURRENT_REQUESTS_PER_DOMAIN=8,
        CRAWLER_LEASE_SECONDS=5,
    )
    workers = [project.start("crawl", "books", site=site.url) for _ in range(3)]
    wait_for(lambda: len(site.paths) == 7, "every worker to be downloading two books")

    workers.pop().kill()
    gate.set()

    for worker in workers:
        assert "'item_scraped_count'" in worker.wait().stderr
    assert project.values("title") == titles
    assert set(project.values("shelf")) == {site.url + "/"}
    assert site.paths.count("/") == 1
    assert len(site.paths) == 1 + len(titles) + 2, "only what the dead worker held is fetched again"
    arrivals = [asked.arrived for asked in site.requests[7:]]
    assert arrivals[-1] - arrivals[0] > 0.1 * (len(arrivals) - 1) * 0.75, "each for itself would take half"


def test_the_only_worker_resumes_after_kill_9_on_the_private_redis(project, open_site, gate):
    site, titles = library(open_site, 30, lambda asked: (len(site.paths) < 12 or gate.wait()) and asked.path)
    project.write(BOOKS, CONCURRENT_REQUESTS=4, DOWNLOAD_DELAY=0)
    first = project.start("crawl", "books", site=site.url)
    wait_for(lambda: len(site.paths) >= 12 and project.items, "some books")
    first.kill()
    gate.set()

    project.run("crawl", "books", site=site.url)

    assert sorted(set(project.values("title"))) == titles
    assert site.paths.count("/") == 1
    assert len(site.paths) < 1 + len(titles) + 11, "finished pages are not fetched again"


def test_requests_of_every_kind_keep_what_they_carry_and_a_bad_one_costs_only_its_parent(project, open_site):
    site = open_site({"*": "page", "/gone": Reply(status=404)})
    project.write(
        """
        import dataclasses, decimal, scrapy
        from scrapy.http import FormRequest, JsonRequest

        @dataclasses.dataclass
        class Offer:
            price: decimal.Decimal

        class Kinds(scrapy.Spider):
            name = "kinds"

            async def start(self):
                for who in ("ann", "bob", "bob"):
                    yield scrapy.Request(self.site, self.report, dont_filter=True, cb_kwargs={"note": who})
                yield scrapy.Request(self.site + "/forms")
                yield scrapy.Request(self.site + "/bad", self.bad)

            def parse(self, response):
                for word in ("é", "b", "b"):
                    yield FormRequest(self.site + "/form", formdata={"q": word}, callback=self.report)
                yield JsonRequest(self.site + "/api", data={"q": 1}, callback=self.report)
                yield response.follow(
                    "/offer", self.report, cookies={"a": "1"}, headers={"X-Own": "yes"},
                    cb_kwargs={"note": Offer(decimal.Decimal("1.50"))},
                )
                yield response.follow("/gone", errback=self.gone)

            def bad(self, response):
                yield response.follow("/never", meta={"node": response.selector})

            def report(self, response, note=None):
                request = response.request
                yield {"said": f"{type(request).__name__} {request.method} {request.body.decode()} {note!r}"}

            def gone(self, failure):
                yield {"said": f"errback {failure.value.response.status}"}
        """,
        DOWNLOAD_DELAY=0,
        TWISTED_REACTOR_ENABLED=False,
    )

    crawl = project.run("crawl", "kinds", site=site.url)

    assert project.values("said") == [
        "FormRequest POST q=%C3%A9 None",
        "FormRequest POST q=b None",
        'JsonRequest POST {"q": 1} None',
        "Request GET  'ann'",
        "Request GET  'bob'",
        "Request GET  'bob'",
        "Request GET  Offer(price=Decimal('1.50'))",
        "errback 404",
    ]
    headers = {asked.path: asked.headers for asked in site.requests}
    assert (headers["/offer"]["Cookie"], headers["/offer"]["X-Own"]) == ("a=1", "yes")
    assert headers["/api"]["Content-Type"] == "application/json"
    assert "a Selector cannot be stored in the queue" in crawl.stderr


def test_a_file_that_a_stop_cuts_short_is_downloaded_on_resuming(project, open_site, gate):
    site = open_site({"/": "page", "/quick.txt": "quick", "/slow.txt": lambda _: gate.wait() and "slow"})
    project.write(
        """
        import scrapy

        class Files(scrapy.Spider):
            name = "files"

            async def start(self):
                yield scrapy.Request(self.site)

            def parse(self, response):
                yield {"file_urls": [response.urljoin(name) for name in ("quick.txt", "slow.txt")]}
        """,
        ITEM_PIPELINES={"scrapy.pipelines.files.FilesPipeline": 1, "theirs.pipelines.Lines": 2},
        FILES_STORE="files",
        DOWNLOAD_DELAY=0,
        CONCURRENT_REQUESTS_PER_DOMAIN=4,
        ROBOTSTXT_OBEY=True,
    )
    first = project.start("crawl", "files", site=site.url)
    wait_for(lambda: "/slow.txt" in site.paths, "the download")
    first.signal(signal.SIGTERM)
    first.wait()
    gate.set()

    project.run("crawl", "files", site=site.url)

    files = [project.folder / "files" / file["path"] for file in project.items[-1]["files"]]
    assert [file.read_text() for file in files] == ["quick", "slow"]
    assert site.paths.count("/") == 2


def test_another_reactor_is_refused_in_one_line(project):
    project.write(BOOKS, TWISTED_REACTOR="twisted.internet.selectreactor.SelectReactor")

    assert "needs the asyncio reactor" in project.run("crawl", "books", site="", status=2).cause


def test_an_unreachable_redis_fails_the_command_with_its_cause(project, start_redis):
    server = start_redis()
    server.kill()
    project.write(BOOKS, REDIS_URL=server.url)

    crawl = project.run("crawl", "books", site="http://shop.invalid", status=1)

    assert f"cannot reach Redis at {server.url}" in crawl.stderr
    assert "Traceback" not in crawl.stderr


def test_a_job_that_is_cancelled_in_the_midst_of_start_stays_cancelled(project, open_site, redis_server):
    site = open_site({"*": "page"})
    project.write(
        """
        import asyncio, itertools, scrapy

        class Endless(scrapy.Spider):
            name = "endless"

            async def start(self):
                for number in itertools.count():
                    yield scrapy.Request(f"{self.site}/{number}")
                    await asyncio.sleep(0.01)

            def parse(self, response):
                pass
        """,
        REDIS_URL=redis_server.url,
    )
    crawl = project.start("crawl", "endless", site=site.url)
    wait_for(lambda: site.paths, "the first page")

    project.environment |= {"SCRAPY_SETTINGS_MODULE": "crawler.settings", "REDIS_URL": redis_server.url}
    project.run("cancel", "--job", "endless")

    assert "'finish_reason': 'cancelled'" in crawl.wait().stderr
