import socket
import threading
from contextlib import closing, suppress
from itertools import pairwise

from crawler.graph.model import build
from tests.graph.generated_site import DemoWeb
from tests.servers.redis_server import free_port
from tests.support.site import Reply, redirect
from tests.support.waiting import wait_for


def linking(*targets):
    return "".join(f'<a href="{target}">link</a>' for target in targets) or "<p>The end"


def pages_of(cli, site):
    return {page["url"].removeprefix(site.url): page for page in cli.rows("pages")}


def edges_of(cli):
    return sorted((link["source"], link["target"]) for link in cli.rows("links"))


def test_the_generated_site_gives_exactly_its_edges_despite_a_kill(cli):
    with DemoWeb(600) as site:
        crawl = cli.start("crawl", "links", url=site.url)
        wait_for(lambda: len(site.requested) > 200, "200 requests")
        crawl.kill()
        crawl = cli.run("crawl", "links", url=site.url)

    assert edges_of(cli) == sorted(site.edges())
    pages = pages_of(cli, site)
    assert {path: page["status"] for path, page in pages.items()} == {
        path: page.status for path, page in site.pages.items()
    }
    shortest = {node.url: node.depth for node in build(pages.values(), cli.rows("links"))}
    assert all(page["depth"] == shortest[page["url"]] for page in pages.values())
    assert f"600 pages and {len(site.edges()):,} links" in crawl.stdout


def test_every_kind_of_page_is_recorded_and_a_second_run_replaces_the_map(cli, open_site):
    other = open_site({"*": linking()})
    site = open_site(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/": "<title>Home</title>"
            + linking("/", "/gone", "/error", "/old", "/away", "/loop", "/door", "/film", "/huge")
            + linking("/private", other.url),
            "/error": Reply(linking("/never"), 500),
            "/old": redirect("/older", 301),
            "/older": redirect("/new"),
            "/new": linking("/gone"),
            "/away": redirect(f"{other.url}/there"),
            "/loop": redirect("/loop"),
            "/door": lambda asked: linking() if asked.headers["Cookie"] else redirect("/key"),
            "/key": redirect("/door", Set_Cookie="key=1"),
            # It promises a body that never comes.
            "/film": Reply("", headers={"Content-Type": "video/mp4", "Content-Length": 10**10}),
            "/huge": "x" * 20_000,
        }
    )

    crawl = cli.run("crawl", "links", url=site.url, DOWNLOAD_MAXSIZE=10_000)

    pages = pages_of(cli, site)
    assert {path: (p["status"], p["error"] or p["skipped"], p["depth"]) for path, p in pages.items()} == {
        "/": (200, None, 0),
        "/gone": (404, None, 1),
        "/error": (500, None, 1),
        "/old": (301, None, 1),
        "/older": (302, None, 1),
        "/new": (200, None, 1),
        "/away": (302, None, 1),
        "/loop": (302, "redirects without end", 1),
        "/door": (200, None, 1),
        "/key": (302, None, 1),
        "/film": (200, None, 1),
        "/huge": (200, "larger than DOWNLOAD_MAXSIZE", 1),
        "/private": (None, "forbidden by robots.txt", 1),
    }
    assert (pages["/"]["title"], pages["/film"]["content_type"]) == ("Home", "video/mp4")
    assert pages["/"]["seconds"] > 0
    assert {(f"{site.url}/away", f"{other.url}/there"), (f"{site.url}/",) * 2} < set(edges_of(cli))
    assert not other.requests
    assert "broken: 3 pages" in crawl.stdout

    graph = cli.run("graph", "-o", "map.html", "-o", "links.CSV")

    assert f"  {site.url}/gone (HTTP 404)\n    on {site.url}/\n    on {site.url}/new\n" in graph.stdout
    assert f"{site.url}/old -301-> {site.url}/older -302-> {site.url}/new (HTTP 200)" in graph.stdout
    assert len((cli.folder / "links.CSV").read_text().splitlines()) == 1 + len(edges_of(cli))
    assert "sigma.js" in (cli.folder / "map.html").read_text()

    site.pages |= {"/": linking("/old"), "/new": linking()}
    cli.run("crawl", "links", url=site.url)

    way = [site.url + path for path in ("/", "/old", "/older", "/new")]
    assert edges_of(cli) == sorted(pairwise(way))
    assert len(cli.rows("pages")) == 4


def test_a_depth_limit_is_exact_when_the_short_way_is_found_last(fleet, open_site):
    def slow(_):
        wait_for(lambda: "/c" in site.paths, "the long way")
        return linking("/c")

    chain = {"/a": "/b", "/b": "/c", "/c": "/d", "/d": "/e"}
    site = open_site({"/": linking("/slow", "/a"), "/slow": slow} | {a: linking(b) for a, b in chain.items()})

    fleet.run("seed", site.url, "--stage", "links", depth=3)
    fleet.run("crawl", "links", DOWNLOAD_TIMEOUT=100)

    depths = {path: page["depth"] for path, page in pages_of(fleet, site).items()}
    assert depths == {"/": 0, "/slow": 1, "/a": 1, "/b": 2, "/c": 2, "/d": 3}
    assert "/e" not in site.paths


def test_four_workers_fetch_at_most_max_pages_of_an_endless_calendar(fleet, open_site):
    site = open_site({"*": lambda asked: linking(f"{asked.path}1", f"{asked.path}2")})
    workers = fleet.start_workers(3, "links", CRAWLER_POOL_SIZE=0)

    crawl = fleet.run("crawl", "links", url=site.url, max_pages=100, CRAWLER_SEEN_ERROR_RATE=1e-6)

    for worker in workers:
        worker.wait()
    assert len(site.paths) == len(set(site.paths)) == len(fleet.rows("pages")) == 100
    assert "cut short by max_pages" in crawl.stdout


def drip(listener):
    """Has no robots.txt, and sends any page a byte at a time, for ever."""
    with suppress(OSError):
        while True:
            with listener.accept()[0] as visitor, suppress(OSError):
                if b"robots.txt" in visitor.recv(4096):
                    visitor.sendall(b"HTTP/1.0 404 Not Found\r\n\r\n")
                    continue
                visitor.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n")
                while not threading.Event().wait(0.1):
                    visitor.sendall(b".")


def test_the_broad_scope_travels_with_the_job_and_bad_hosts_are_findings(fleet, redis_server, open_site):
    other, private = open_site({"/": linking("/more"), "/more": linking()}), open_site({}, host="127.0.0.2")
    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        threading.Thread(target=drip, args=(listener,), daemon=True).start()
        dripping, dead = (f"http://127.0.0.1:{port}/" for port in (listener.getsockname()[1], free_port()))
        site = open_site({"/": linking(dripping, dead, other.url, private.url)})

        fleet.run("seed", site.url, "--stage", "links", CRAWLER_PROFILE="broad")
        fleet.run("crawl", "links", DOWNLOAD_TIMEOUT=5, RETRY_TIMES=0)

    pages = {page["url"]: page for page in fleet.rows("pages")}
    assert "took longer" in pages[dripping]["error"]
    assert "cannot reach" in pages[dead]["error"]
    assert pages[f"{other.url}/more"]["fetched_at"] < pages[dripping]["fetched_at"]
    assert pages[f"{private.url}/"]["skipped"] == "leads to a private address"
    assert not private.requests
    assert set(other.paths) == {"/", "/more"}  # one may be asked again, to tell a dead host from our network
    assert redis_server.client.hget("crawler:job:default", "option:max_pages") == b"100000"


def test_a_start_page_that_leads_out_of_scope_ends_with_its_cause(cli, open_site):
    other = open_site({})
    site = open_site({"/": redirect(other.url)})

    crawl = cli.run("crawl", "links", url=site.url, status=3)

    assert f"redirects to {other.url}/; start there" in crawl.cause
    assert not other.requests


def test_a_key_in_the_start_url_is_sent_but_not_stored(cli, open_site):
    site = open_site({"/?api_key=s3cret": linking("/a?api_key=s3cret"), "/a?api_key=s3cret": linking()})

    cli.run("crawl", "links", url=f"{site.url}/?api_key=s3cret")

    assert {path: page["status"] for path, page in pages_of(cli, site).items()} == {"/": 200, "/a": 200}
    assert edges_of(cli) == [(f"{site.url}/", f"{site.url}/a")]
