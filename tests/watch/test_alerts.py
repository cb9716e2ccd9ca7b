import logging

import pytest

from crawler.errors import CannotRun, WrongUsage
from crawler.store.changes import Changes
from crawler.watch import alerts
from tests.store.samples import only
from tests.watch.receivers import SECRET
from tests.watch.samples import EAN, UPC, address, sold, variant

pytestmark = only("sqlite")

MARKUP = "<b>Hot</b> <!channel> @everyone [win](//x.example) *a* _b_ `c`\nSold out: 9"


@pytest.fixture
def send(store):
    def send(url):
        changes = Changes(store, "default")
        alerts.send(url, store, "default", changes.of_products(), changes.troubles)

    return send


def test_a_mail_puts_trouble_first_and_then_the_deepest_cut(crawl, watch, send, mailbox):
    watch(f"Our SKU,URL\nK-1,{address('a')}\n")
    crawl(sold("a", 100), sold("b", 41, offers=[variant("1L", 41), variant("2L", 80)]), sold("c", 5))
    crawl(
        sold("a", 90),
        sold("b", 41, offers=[variant("1L", 41), variant("2L", 60)]),
        sold("c", 5, availability="OutOfStock"),
        outcome="a product page failed",
    )
    send(mailbox.url)
    (mail,) = mailbox.received
    assert mail["Subject"] == "Price watch: 1 incomplete run, 2 repriced, 1 sold out"
    assert mail.get_content().splitlines() == [
        "The run of 2025-03-01 10:02 UTC may have missed changes: a product page failed.",
        "",
        "Repriced: 2",
        "• Kettle (2L)  80.00 EUR -> 60.00 EUR (-25.0%) at b.example",
        "  https://b.example/kettle",
        "• Kettle  100.00 EUR -> 90.00 EUR (-10.0%) at a.example",
        "  Our SKU: K-1",
        "  https://a.example/kettle",
        "",
        "Sold out: 1",
        "• Kettle  InStock -> OutOfStock at c.example",
        "  https://c.example/kettle",
    ]


@pytest.mark.parametrize("option", ["", "?format=markdown", "?format=html"])
def test_crawled_text_is_neither_markup_nor_a_mention(crawl, send, webhook, option):
    crawl(sold("a", 1, "@here/<b>?api_key=12345678", name=MARKUP))
    send(webhook.url + option)
    text = webhook.received[0]["message"].replace("<br/>", "\n")
    assert "Hot" in text
    assert not {*"<@[`", "\nSold"} & {*text, *(text[place : place + 5] for place in range(len(text)))}
    assert not [mark for mark in ("*a*", "_b_", "12345678") if mark in text]


def test_an_html_mail_escapes_what_is_left(crawl, send, mailbox):
    crawl(sold("a", 1, name="<img src=x> &lt;b&gt;"))
    send(f"{mailbox.url}&format=html")
    html = mailbox.received[0].get_body(["html"]).get_content()
    assert "<img" not in html
    assert "&amp;lt;b&amp;gt;" in html


def test_a_long_list_is_counted_and_fits_the_service(crawl, send, webhook):
    crawl(*(sold("a", 200, f"p{number}") for number in range(100)))
    crawl(*(sold("a", 100 + number, f"p{number}") for number in range(100)))
    send(webhook.url)
    send(f"mmost://{webhook.host}/{SECRET}")  # which takes 4,000 characters
    whole, short = webhook.received[0]["message"], webhook.received[1]["text"]
    assert (len(webhook.received), whole.count("•")) == (2, 50)
    assert whole.endswith("and 50 more products")
    assert len(short) <= 4000
    assert short.endswith(f"and {100 - short.count('•')} more products")


def test_a_failure_names_its_cause_and_never_the_secret(crawl, send, webhook, caplog):
    caplog.set_level(logging.DEBUG)
    crawl(sold("a", 1))
    webhook.status = 500
    with pytest.raises(CannotRun, match="500") as refused:
        send(webhook.url)
    webhook.close()
    with pytest.raises(CannotRun, match="Connection error") as unreachable:
        send(webhook.url.replace("//", f"//me:{SECRET}@"))
    with pytest.raises(WrongUsage, match="jsons://") as unknown:
        alerts.check_destination(f"https://{webhook.host}/{SECRET}")
    assert SECRET not in f"{refused.value}{unreachable.value}{unknown.value}{caplog.text}"


@pytest.mark.parametrize("option", ["?format=markdown", "?format=html"])
def test_a_long_alert_is_one_message_even_after_escaping(crawl, send, webhook, option):
    names = {f"p{number}": f'Nuts & bolts (no. {number}) - 5.5 + #2 "A"!' for number in range(100)}
    for price in (200, 100):
        crawl(*(sold("a", price, path, name=name) for path, name in names.items()))
    send(f"mmost://{webhook.host}/{SECRET}{option}")
    (message,) = webhook.received
    assert 3000 < len(message["text"]) <= 4000


def test_an_alert_leads_with_the_rows_on_which_we_have_just_been_undercut(crawl, watch, send, webhook):
    rows = {"kettle": (55, 45), "mug": (48, 40), "pan": (70, 60), "lamp": (55, 20), "fan": (55, 10)}
    lines = [f"K-{path},{path} L,Okuri,Kitchen,50,{address('a', path)}" for path in [*rows, "pot", "rug"]]
    watch("\n".join(["SKU,Name,Brand,Aisle,Our price,King", *lines]))

    def pot(large):
        return sold("a", 20, "pot", offers=[variant("S", 20), variant("L", large)])

    crawl(
        *(sold("a", was, path) for path, (was, _) in rows.items()),
        pot(60),
        sold("a", 30, "rug", availability="OutOfStock"),
    )
    send(webhook.url)
    more = {"lamp": {"availability": "OutOfStock"}, "fan": {"doubts": {"price": "the markup says 55"}}}
    crawl(
        *(sold("a", now, path, **more.get(path, {})) for path, (_, now) in rows.items()),
        pot(49),
        sold("a", 30, "rug"),
    )
    send(webhook.url)
    first, second = webhook.received
    assert first["title"] == "Price watch: 7 new"
    assert second["title"].startswith("Price watch: undercut on 3, 6 repriced")
    assert second["message"].splitlines()[:4] == [
        "Undercut: 3",
        "• Rug  30.00 EUR at King, below our 50.00",
        "  SKU: K-rug, Name: rug L, Brand: Okuri, Our price: 50",
        "  https://a.example/rug",
    ]
    assert [line for line in second["message"].splitlines() if "below our" in line][1:] == [
        "• Kettle  45.00 EUR at King, below our 50.00",
        "• Pot (L)  49.00 EUR at King, below our 50.00",
    ]
    assert second["message"].count("Our price: 50") == second["message"].count("•")
    assert "(doubtful: the markup says 55)" in second["message"]


def test_a_row_with_only_a_code_is_alerted_and_a_tenfold_fall_undercuts_nobody(crawl, watch, send, webhook):
    watch(f"EAN,Our price\n{EAN},50\n{UPC},50\n")
    crawl(sold("a", 60, gtin=EAN), sold("a", 60, "mug", gtin=UPC))
    crawl(sold("a", 55, gtin=EAN), sold("a", "0.60", "mug", gtin=UPC))
    send(webhook.url)
    (message,) = webhook.received
    assert message["title"] == "Price watch: 2 repriced"
    assert f"EAN: {EAN}, Our price: 50" in message["message"]
