"""What the frontier makes of pages with status 200 that a spider finds to be no good."""

from tests.support.site import Reply

SPIDER = """
import scrapy
from crawler.frontier.verdicts import Blocked, Unavailable

class Numbers(scrapy.Spider):
    name = "numbers"

    async def start(self):
        for number in range(40):
            yield scrapy.Request(f"{self.settings['SITE']}/{number}")

    def parse(self, response):
        if "maintenance" in response.text:
            raise Unavailable("a maintenance page")
        if "robot" in response.text:
            raise Blocked("a CAPTCHA")
        yield {"url": response.url}
"""


def site_that_turns(project, open_site, into, after):
    bad = {"page": into}
    site = open_site({"*": lambda _: Reply((len(site.paths) > after and bad["page"]) or "good " * 500)})
    project.write(SPIDER, SITE=site.url, CONCURRENT_REQUESTS_PER_DOMAIN=1, DOWNLOAD_DELAY=0.03, RETRY_TIMES=1)
    return site, bad


def test_a_site_that_serves_only_maintenance_pages_has_an_outage(project, open_site):
    _, bad = site_that_turns(project, open_site, "maintenance", after=10)

    crawl = project.start("crawl", "numbers").wait_to_say("is not answering (a maintenance page)")
    bad["page"] = None

    crawl.wait()
    assert len(project.items) == 40


def test_a_site_that_blocks_from_the_start_is_asked_only_a_few_times(project, open_site):
    site, _ = site_that_turns(project, open_site, "are you a robot?", after=0)

    crawl = project.run("crawl", "numbers")

    assert "blocks this crawler (a CAPTCHA)" in crawl.stderr
    assert len(site.paths) < 15
