import gzip
import json
import ssl

import pytest
from scrapy import Request

from crawler.fetch.fingerprint import Fingerprinter
from crawler.fetch.guard import is_public
from tests.support.certificates import self_signed
from tests.support.site import Reply, listing_page, product_page, redirect

STUB_RESOLVER = json.dumps({"tests.fetch.stub_resolver.StubResolver": 0})


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
        *("224.0.0.1", "::1", "fe80::1%eth0", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_private_addresses_in_every_form_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800:21f::1", "::ffff:93.184.215.14"])
def test_public_addresses_are(address):
    assert is_public(address)


def test_a_site_cannot_lead_the_crawler_to_a_private_host_that_the_user_did_not_name(cli, open_site):
    inside = open_site({"*": product_page("Secret")}, host="127.0.0.2")
    hosts = ("intranet.test", "127.0.0.2", "2130706434", "0x7f.2", "[::ffff:127.0.0.2]")
    pages = {f"/p/{place}": redirect(f"http://{host}:{inside.port}/") for place, host in enumerate(hosts)}
    pages["/p/kettle"] = product_page("Kettle")
    site = open_site(pages)
    # Start pages, since no other page may redirect to another site at all.
    (cli.folder / "urls.txt").write_text("\n".join(f"http://shop.test:{site.port}{path}" for path in pages))

    crawl = cli.run("crawl", "shop", urls="urls.txt", EXTENSIONS=STUB_RESOLVER)

    assert inside.requests == []
    assert "skipped: 5 pages, leads to a private address" in crawl.stdout
    assert [row["name"] for row in cli.rows("products")] == ["Kettle"]

    cli.run("crawl", "shop", urls="urls.txt", EXTENSIONS=STUB_RESOLVER, CRAWLER_PRIVATE_HOSTS="intranet.test")
    assert {asked.headers["Host"] for asked in inside.requests} == {f"intranet.test:{inside.port}"}


def test_oversized_pages_and_other_schemes_are_refused_and_no_port_is_opened(cli, open_site):
    listening = []

    def kettle(_):
        listening.extend(place for place in crawl.process.net_connections("inet") if place.status == "LISTEN")
        return Reply(product_page("Kettle"), headers={"Content-Security-Policy": "x" * 20_000})

    pages = {
        "/p/kettle": kettle,
        "/p/huge": Reply(b" " * (17 * 2**20)),
        "/p/bomb": Reply(gzip.compress(b" " * (17 * 2**20)), headers={"Content-Encoding": "gzip"}),
        "/p/file": redirect("file:///etc/passwd"),
    }
    site = open_site(pages | {"/search": listing_page(*pages)})

    crawl = cli.start("crawl", "shop", url=f"{site.url}/search")

    assert crawl.wait(3).cause.startswith("error: 3 pages failed")
    assert [row["name"] for row in cli.rows("products")] == ["Kettle"]
    assert listening == []


def test_certificates_are_verified(cli, open_site, tmp_path):
    certificate, key = self_signed(tmp_path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    site = open_site({"/p/1": product_page("Kettle")}, tls=context)

    assert "certificate" in cli.crawl(f"{site.url}/p/1", status=3, RETRY_TIMES=0).cause
    assert site.requests == []

    cli.environment["SSL_CERT_FILE"] = str(certificate)
    cli.crawl(f"{site.url}/p/1")


def test_proxy_headers_and_cookies_are_scrapys_own(cli, open_site):
    pages = {f"http://shop.test/p/{number}": product_page(f"Kettle {number}") for number in range(3)}
    search = Reply(listing_page(*pages), headers={"Set-Cookie": "region=north; Path=/"})
    proxy = open_site(pages | {"http://shop.test/search": search}, host="127.0.0.3")
    cli.environment["http_proxy"] = proxy.url.replace("://", "://user:secret@")

    cli.crawl(
        "http://shop.test/search", EXTENSIONS=STUB_RESOLVER, DEFAULT_REQUEST_HEADERS='{"X-Team": "prices"}'
    )

    assert len(cli.rows("products")) == 3
    headers = proxy.requests[-1].headers
    assert (headers["Cookie"], headers["X-Team"]) == ("region=north", "prices")
    assert headers["Proxy-Authorization"].startswith("Basic ")


def test_tracking_parameters_fragments_and_order_make_no_new_page():
    def fingerprint(url):
        return Fingerprinter().fingerprint(Request(f"http://shop.test/p{url}"))

    assert fingerprint("?a=1&b=2") == fingerprint("?b=2&utm_source=mail&a=1&gclid=x#reviews")
    assert len({fingerprint(url) for url in ("", "?a=1", "?a=2", "?ref=1", "/")}) == 5


def test_a_login_in_the_start_url_is_sent_but_never_stored(fleet, redis_server, open_site):
    pages = {f"/p/{number}": product_page(f"Kettle {number}") for number in range(3)}
    site = open_site(pages | {"/search": listing_page(*pages)})
    url = site.url.replace("://", "://buyer:hunter2@") + "/search"

    crawl, seed = fleet.crawl(url), fleet.run("seed", url, status=2)

    assert {asked.headers["Authorization"] for asked in site.requests} == {"Basic YnV5ZXI6aHVudGVyMg=="}
    assert "HTTPAUTH_USER" in seed.cause
    kept = b"".join(file.read_bytes() for file in redis_server.folder.rglob("*.aof")).decode("latin-1")
    assert "hunter2" not in str(fleet.rows("products")) + crawl.output + seed.output + kept
