"""A session belongs to the run and the shop, not to the process."""

import asyncio
import random
import secrets
from http.cookiejar import Cookie

from scrapy.settings import Settings

from crawler.fetch.sessions.jar import SharedJar
from crawler.frontier.job import Job
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.redis.server import Server
from crawler.frontier.seeding import Seeding
from tests.sessions.shops import cookies_of, prices
from tests.support.site import listing_page, product_page, redirect
from tests.support.waiting import wait_for

MEMBERS = """
    import scrapy

    class Members(scrapy.Spider):
        name = "members"

        def __init__(self, site, **kwargs):
            super().__init__(**kwargs)
            self.site = site

        async def start(self):
            for user in ("ann", "bob"):
                yield scrapy.Request(f"{self.site}/in/{user}", method="POST", meta={"cookiejar": user})

        def parse(self, response):
            user = response.meta["cookiejar"]
            for number in range(20):
                yield response.follow(f"/{user}/{number}", self.parse_page, meta={"cookiejar": user})

        def parse_page(self, response):
            yield {"page": response.url, "read": f"{response.meta['cookiejar']} as {response.text}"}
"""


def test_a_currency_that_the_start_url_chose_outlasts_a_kill_and_reaches_another_worker(
    fleet, open_site, gate
):
    def product(asked):
        gate.wait()
        return product_page(f"Kettle {asked.path}", "9.00" if cookies_of(asked) == {"in": "EUR"} else "11.00")

    site = open_site(
        {
            "/eur": redirect("/search", Set_Cookie="in=EUR; Path=/; Max-Age=1"),
            "/search": listing_page(*(f"/p/{number}" for number in range(30))),
            "*": product,
        }
    )
    first = fleet.start(
        "crawl", "shop", url=f"{site.url}/eur", CONCURRENT_REQUESTS=4, CRAWLER_TEMPLATES=False
    )
    wait_for(lambda: "/p/0" in site.paths, "the first product")
    first.kill()
    asked_before = len(site.paths)

    workers = [fleet.start("crawl", "shop", CONCURRENT_REQUESTS=4, CRAWLER_TEMPLATES=False) for _ in range(2)]
    wait_for(lambda: len(site.paths) >= asked_before + 8, "both workers to ask for products")
    gate.set()

    for worker in workers:
        worker.wait()
    assert (len(fleet.rows("products")), prices(fleet)) == (30, ["9.00"])
    assert site.paths.count("/eur") == 1


def test_a_session_that_the_shop_forgot_during_a_long_stop_is_given_its_currency_again(
    fleet, redis_server, open_site, gate
):
    in_euros = set()

    def choose(_):
        in_euros.add(session := secrets.token_hex(4))
        return redirect("/search", Set_Cookie=f"session={session}; Path=/")

    def product(asked):
        price = "9.00" if cookies_of(asked)["session"] in in_euros else "11.00"
        return gate.wait() and product_page(f"Kettle {asked.path}", price)

    site = open_site({"/eur": choose, "/search": listing_page("/p/0", "/p/1", "/p/2"), "*": product})
    first = fleet.start("crawl", "shop", url=f"{site.url}/eur")
    wait_for(lambda: "/p/0" in site.paths, "the first product")
    first.kill()
    in_euros.clear()
    (jar,) = redis_server.client.keys("*:cookies:*")
    redis_server.client.hincrby(jar, "used", -3_600_000)
    gate.set()

    fleet.run("crawl", "shop")

    assert (len(fleet.rows("products")), prices(fleet), site.paths.count("/eur")) == (3, ["9.00"], 2)


def test_another_projects_logins_outlast_a_kill_each_in_its_own_cookiejar(
    project, open_site, redis_server, gate
):
    doors = {f"/in/{user}": redirect("/home", Set_Cookie=f"user={user}; Path=/") for user in ("ann", "bob")}
    site = open_site(
        doors | {"/home": "Welcome", "*": lambda asked: gate.wait() and cookies_of(asked)["user"]}
    )
    project.write(MEMBERS, REDIS_URL=redis_server.url, CONCURRENT_REQUESTS=4)
    first = project.start("crawl", "members", site=site.url)
    wait_for(lambda: site.paths.count("/home") == 2 and len(site.paths) > 4, "the first pages")
    first.kill()
    gate.set()

    project.run("crawl", "members", site=site.url)

    assert len(set(project.values("page"))) == 40
    assert set(project.values("read")) == {"ann as ann", "bob as bob"}


def cookie(name, value):
    flags = dict.fromkeys(
        ("port_specified", "domain_specified", "domain_initial_dot", "secure", "discard"), False
    )
    unset = dict.fromkeys(("port", "expires", "comment", "comment_url"))
    return Cookie(
        0, name, value, domain="shop.test", path="/", path_specified=True, rest={}, **flags, **unset
    )


def test_copies_of_a_jar_agree_on_the_latest_of_every_change(redis_server):
    chance, expected = random.Random(1), {}

    async def change_at_random():
        job = Job(RedisClient(Server(Settings({"REDIS_URL": redis_server.url}))), "job")
        seeding = Seeding(job, "seeder")
        await seeding.add([], last=False)
        copies = [SharedJar(job, seeding.run, "shop.test") for _ in range(3)]
        for claims in range(200):
            writer, reader = chance.sample(copies, 2)
            name = chance.choice("abcd")
            if chance.random() < 0.3 and name in {each.name for each in writer.cookies}:
                writer.cookies.clear("shop.test", "/", name)
                expected.pop(name, None)
            else:
                expected[name] = f"größe-{claims}"
                writer.cookies.set_cookie(cookie(name, expected[name]))
            writer.take_changes()
            await writer.save()
            await reader.refresh(claims)
            for copy in (writer, reader):
                assert {each.name: each.value for each in copy.cookies} == expected
        await job.redis.close()

    asyncio.run(change_at_random())
