"""What is read through the browser, and what a page's scripts may reach."""

import json
import socket
import ssl
from itertools import pairwise
from math import inf

import pytest

from tests.shops import markup
from tests.shops.markup import (
    any_product,
    authors,
    cards,
    declaring,
    drawn_product,
    review_section,
    reviews,
    shell,
)
from tests.support.certificates import self_signed
from tests.support.contents import assert_stored_exactly
from tests.support.site import Reply, listing_page, product_page, redirect

STEPS, LIMIT, DELAY = 8, 200_000, 0.5

RECYCLING = shell(f"""const rows = {json.dumps([cards(f"/p/{number}") for number in range(12)])};
    onscroll = () => {{ const first = Math.floor(scrollY / 250);
      draw(`<style>li {{height: 250px}}</style><h1>Search results</h1>
        <ul style="box-sizing: border-box; height: 3000px; padding-top: ${{first * 250}}px"
        >${{rows.slice(first, first + 5).join("")}}</ul>`); }};
    onscroll();""")

# Nothing but its round number of results hints at more. It adds when its last card is wholly in view.
RESTING = listing_page(*(f"/p/{number}" for number in range(10))).replace(
    "</ul>",
    f"""</ul><style>li {{height: 700px}} footer {{height: 900px}}</style><footer></footer><script>
    const rows = {json.dumps([cards(f"/p/{number}") for number in (10, 11)])};
    const list = document.querySelector("ul");
    let resting = false;
    const observer = new IntersectionObserver(([seen]) => {{
      if (seen.intersectionRatio < 1 || resting || !rows.length) return;
      resting = true; setTimeout(() => {{ resting = false; }}, 600);
      list.insertAdjacentHTML("beforeend", rows.shift());
      observer.disconnect(); observer.observe(list.lastElementChild); }}, {{threshold: 1}});
    observer.observe(list.lastElementChild);</script>""",
)


def with_button(first, more, label, change):
    """A list of reviews whose button puts each of `more` into it, by `change`."""
    script = f"""const more = {json.dumps(more)}, button = document.querySelector("#reviews button");
    button.onclick = () => {{ list.innerHTML {change} more.shift(); button.disabled = !more.length; }};"""
    return (
        review_section(f'<div id="list">{first}</div><button>{label}</button>') + f"<script>{script}</script>"
    )


def results_with_button(script):
    button = f'</ul><button onclick="more()">Load more</button><script>{script}</script>'
    return listing_page("/p/1", "/p/2", "/p/3").replace("</ul>", button)


def prying(inside, udp_port, untrusted):
    """A page that tries each way out, all of which lead to this test's own servers."""
    return shell(f"""
    const tried = ["{inside.url}/a", "http://intranet.test:{inside.port}/b", "/hop", "/private/c", "/huge",
      "{untrusted.url}/d"].map((url) => fetch(url, {{mode: "no-cors"}}).then(() => "got", () => "no"));
    const socket = new WebSocket("ws://127.0.0.2:{inside.port}/e");
    tried.push(new Promise((end) => {{ socket.onopen = end; socket.onerror = () => end("no"); }}));
    const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.2:{udp_port}"}}]}});
    peer.createDataChannel("x"); peer.setLocalDescription();
    document.head.innerHTML = `<link rel="preconnect" href="{inside.url}">
      <link rel="stylesheet" href="/a.css">`;
    document.body.insertAdjacentHTML("beforeend", `<img src="/a.png"><video src="/a.mp4"></video>
      <iframe src="{inside.url}/f"></iframe><i style="font-family: own">a</i>`);
    Promise.all(tried).then((ends) => {{ {drawn_product("Kettle ${ends.join(' ')}")} }});""")


@pytest.fixture(scope="module")
def udp():
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.2", 0))
        listener.setblocking(False)
        yield listener


@pytest.fixture(scope="module")
def crawl(chromium, outing, udp):
    outing.shop("app", style="app", products=4, page_size=2, reviews=(12, 24))
    products = {"*": any_product}

    more = with_button(reviews(1, 2), [reviews(3, 4), reviews(5)], "Load more reviews", "+=")
    outing.site("button", {"/p/1": declaring(5, more)}, "/p/1")
    paged = with_button(reviews(1, 2), [reviews(3, 4), reviews(5, 6)], "Next", "=")
    outing.site("pager", {"/p/1": declaring(6, paged)}, "/p/1")
    widget = review_section('<div id="w"></div>') + f"<script>w.innerHTML = `{reviews(1, 2)}`</script>"
    outing.site("widget", {"/p/1": declaring(2, widget)}, "/p/1")
    place = (
        f'<div id="reviews" data-product-id="1"></div><script>reviews.innerHTML = `{reviews(1, 2)}`</script>'
    )
    outing.site("uncounted widget", {"/p/1": product_page("Kettle", extra=place)}, "/p/1")
    drawn = shell(f"draw(`{review_section(reviews(1, 2))}`)")
    outing.site("review shell", {"/p/1": markup.linking_to_reviews("/p/1"), "/p/1/reviews": drawn}, "/p/1")

    add = "document.querySelector('ul').insertAdjacentHTML('beforeend', html)"
    endless = f"let n = 3; function more() {{ const html = `{cards('/p/${++n}')}`; {add} }}"
    outing.site("endless", {"/search?q=k": results_with_button(endless), **products}, "/search?q=k")
    slow = f"""function more() {{ setTimeout(() => {{
        const html = `{cards("/p/4")}`; {add}; document.querySelector("button").remove(); }}, 3500) }}"""
    outing.site("slow", {"/search?q=k": results_with_button(slow), **products}, "/search?q=k")
    broken = results_with_button("function more() { fetch('/api/more') }")
    outing.site("broken", {"/search?q=k": broken, "/api/more": Reply("", 500), **products}, "/search?q=k")
    outing.site("rests", {"/search?q=k": RESTING, **products}, "/search?q=k")
    outing.site("recycles", {"/search?q=k": RECYCLING, **products}, "/search?q=k")
    down = shell(f"fetch('/api').then(() => draw('<h1>Sorry</h1><p>{'Please come back later. ' * 9}</p>'))")
    outing.site("api down", {"/p/1": down, "/api": Reply("", 403)}, "/p/1")
    outing.site("captcha", {"/p/1": shell("draw('<h1>Are you a robot?</h1>')")}, "/p/1")
    outing.site("swells", {"/p/1": shell(f"draw('x'.repeat({LIMIT}))")}, "/p/1")
    moves = {
        "/p/1": shell("location = '/p/2'"),
        "/p/2": redirect("/p/3"),
        "/p/3": shell(drawn_product("Kettle")),
    }
    outing.site("moves", moves, "/p/1")

    fonts = outing.site("third party", {"*": Reply("", 200, {"Content-Type": "text/css"})})
    styled = f"""const link = document.createElement("link");
        link.rel = "stylesheet"; link.href = "{fonts.url}/a.css"; document.head.append(link);
        link.onload = () => {{ {drawn_product("Kettle")} }};"""
    outing.site("styled", {"/p/1": shell(styled)}, "/p/1")

    asks = "Promise.all([1, 2, 3].map((n) => fetch(`/api/${n}`, {method: 'POST', body: n})))"
    paced = {
        "/robots.txt": f"User-agent: *\nCrawl-delay: {DELAY}",
        "/p/1": Reply(
            shell(f"{asks}.then(() => {{ {drawn_product('Kettle')} }})"),
            200,
            {"Set-Cookie": "in=EUR; Path=/"},
        ),
        "*": "{}",
    }
    outing.site("paced", paced, "/p/1")

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*self_signed(outing.cli.folder))
    inside = outing.site("inside", {"*": "secret"}, host="127.0.0.2")
    untrusted = outing.site("untrusted", {"*": "secret"}, tls=tls)
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/p/1": prying(inside, udp.getsockname()[1], untrusted),
        "/hop": redirect(f"{inside.url}/g"),
        "/huge": "x" * (LIMIT + 1),
        "/a.css": Reply(
            "@font-face {font-family: own; src: url(/a.woff)}", 200, {"Content-Type": "text/css"}
        ),
    }
    outing.site("prying", pages, "/p/1")
    return outing.crawl(status=3, CRAWLER_RENDER_STEPS=STEPS, DOWNLOAD_MAXSIZE=LIMIT)


def test_the_script_only_shop_is_stored_exactly_with_no_rules(crawl):
    assert_stored_exactly(crawl.of("app"), crawl["app"])
    assert not crawl.of("app").failed
    assert sorted(row["search_rank"] for row in crawl.of("app").rows("products")) == [1, 2, 3, 4]


def test_no_page_or_script_is_fetched_twice(crawl):
    paths = [request.path for request in crawl["app"].requests]
    assert len(paths) == len(set(paths))


@pytest.mark.parametrize(("name", "count"), [("button", 5), ("pager", 6), ("widget", 2), ("review shell", 2)])
def test_reviews_that_only_a_script_shows_are_stored_once_each(crawl, name, count):
    assert crawl.of(name).authors == authors(*range(1, count + 1))
    assert not crawl.of(name).failed


def test_results_without_end_are_cut_short_visibly_and_kept(crawl):
    assert len(crawl.of("endless").products) == 3 + STEPS
    assert (
        f"after {STEPS} scrolls and clicks (CRAWLER_RENDER_STEPS)"
        in crawl.of("endless").failed["/search?q=k"]
    )


def test_an_empty_place_for_reviews_is_rendered_though_none_are_declared(crawl):
    assert crawl.of("uncounted widget").authors == authors(1, 2)


def test_a_button_that_pauses_before_it_adds_is_waited_for(crawl):
    assert len(crawl.of("slow").products) == 4


def test_a_button_whose_request_fails_is_not_taken_for_the_end(crawl):
    assert len(crawl.of("broken").products) == 3
    assert "/api/more: HTTP 500" in crawl.of("broken").failed["/search?q=k"]


def test_a_full_page_of_results_with_no_pager_is_scrolled_to_its_end(crawl):
    assert len(crawl.of("rests").products) == 12


def test_a_list_that_drops_its_rows_as_it_scrolls_is_read_whole_and_in_order(crawl):
    ranks = {path: row["search_rank"] for path, row in crawl.of("recycles").products.items()}
    assert ranks == {f"/p/{number}": number + 1 for number in range(12)}
    assert not crawl.of("recycles").failed


def test_a_page_whose_data_is_refused_fails_with_the_reason(crawl):
    assert "/api: HTTP 403" in crawl.of("api down").failed["/p/1"]


def test_an_obstacle_that_a_script_draws_is_reported(crawl):
    assert crawl.of("captcha").failed == {"/p/1": "CAPTCHA"}


def test_a_page_that_outgrows_the_size_limit_fails(crawl):
    assert "DOWNLOAD_MAXSIZE" in crawl.of("swells").failed["/p/1"]


def test_a_script_may_send_the_browser_on_through_a_redirect(crawl):
    assert list(crawl.of("moves").products) == ["/p/3"]


def test_a_scripts_requests_keep_the_pace_the_session_and_our_name(crawl):
    _, *requests = crawl["paced"].requests
    assert len(requests) == 4
    assert min(later.arrived - earlier.arrived for earlier, later in pairwise(requests)) >= DELAY * 0.95
    assert {request.headers["Cookie"] for request in requests[1:]} == {"in=EUR"}
    assert {request.headers["User-Agent"].partition("/")[0] for request in requests} == {"fleet-crawler"}


def test_a_script_gets_past_neither_the_guard_nor_robots_txt_nor_a_limit(crawl, udp):
    assert crawl.of("prying").products["/p/1"]["name"] == "Kettle" + " no" * 7
    assert not crawl["inside"].requests
    assert not crawl["untrusted"].requests
    with pytest.raises(BlockingIOError):
        udp.recv(1)


def test_a_third_partys_style_sheet_is_not_fetched_nor_missed(crawl):
    assert crawl.of("styled").products["/p/1"]["name"] == "Kettle"
    assert not crawl["third party"].requests


def test_images_fonts_and_media_are_not_fetched(crawl):
    assert set(crawl["prying"].paths) == {"/p/1", "/hop", "/huge", "/a.css"}


def test_rendered_pages_are_extracted_again_from_the_cache_with_no_browser(crawl):
    shop, cli = crawl["app"], crawl.cli
    shop.fault("", 500, times=inf)
    shop.clear_log()
    nowhere = json.dumps({"executable_path": str(cli.folder / "no-browser")})
    offline = {"HTTPCACHE_IGNORE_MISSING": 1, "PLAYWRIGHT_LAUNCH_OPTIONS": nowhere, "CRAWLER_POOL_SIZE": 0}
    cli.environment["STORE_URL"] = str(cli.folder / "again.db")

    cli.crawl(shop.search_url, job="again", **offline)

    assert_stored_exactly(cli, shop)
    assert not shop.requests
