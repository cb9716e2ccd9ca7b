"""A pricing analyst's watch: a sheet of three competitors, crawled every day, with the real commands."""

import csv
from decimal import Decimal
from math import inf

from openpyxl import load_workbook

from tests.watch.receivers import SECRET
from tests.watch.samples import sheet_rows

PRICES = {1: "400.00", 2: "500.00", 3: "600.00", 4: "700.00"}


def host(shop):
    return shop.url.removeprefix("http://")


def test_alerts_comparison_and_workbook_say_what_happened(cli, open_shop, webhook, mailbox):
    usual = {"products": 4, "reviews": (1, 1)}
    marked_up = open_shop("127.0.0.1", style="schema", variants=2, **usual)
    german = open_shop("127.0.0.2", style="german", codes="mpn", **usual)
    plain = open_shop("127.0.0.3", style="plain", codes="none", **usual)
    shops = a, b, c = marked_up, german, plain
    for surcharge, shop in zip((0, 10, 20), shops, strict=True):
        for number, price in PRICES.items():
            shop.set_price(number, Decimal(price) + surcharge)
            shop.set_availability(number, "InStock")
    names = {number: a.product(number).name for number in PRICES}

    moved = "/old/phone-1"
    b.fault(moved, 301, times=inf, headers={"Location": b.product(1).url})
    sheet = [["Our SKU", "Our price", "Dial", "Handy", "Plain"]]
    for number in PRICES:
        urls = [
            a.product(number).offers[1].url if number == 2 else a.product(number).url,
            b.url + moved if number == 1 else f"{b.product(number).url}?utm_source=sheet",
            c.product(number).url.removeprefix("http://"),
        ]
        sheet.append([f"00{number}", f"{number + 3}05,00", *urls])
    with (cli.folder / "watch.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Phones to watch"], [], *sheet])

    def crawl(status=0):
        cli.run("crawl", "shop", urls="watch.csv", HTTPCACHE_ENABLED=False, RETRY_TIMES=0, status=status)

    def notify(url=webhook.url, status=0):
        """The title, and the lines that state a change or a trouble; None if nothing was sent."""
        webhook.received.clear()
        assert SECRET not in cli.run("changes", "--notify", url, status=status).output
        for message in webhook.received:
            lines = message["message"].splitlines()
            return message["title"], [line for line in lines if line.startswith(("•", "The run"))]
        return None

    # Monday: the first crawl.
    crawl()
    assert notify()[0] == "Price watch: 12 new"

    # Tuesday: a cut, a variant's cut, a product sold out and one removed. The webhook is down.
    b.set_price(1, "369.00")
    a.set_price(2, "450.00", variant=2)
    a.set_availability(3, "OutOfStock")
    c.remove(4)
    crawl()
    webhook.status = 503
    assert notify(status=1) is None
    webhook.status = 200

    # Wednesday: one shop fails, and another cuts a price. Tuesday's news is still owed.
    b.fault("/products/", 500, times=inf)
    c.set_price(3, "558.00")
    crawl(status=3)
    title, (trouble, *changes) = notify()
    assert title == "Price watch: 1 incomplete run, 3 repriced, 1 sold out, 1 vanished"
    assert host(b) in trouble
    assert sorted(changes) == sorted(
        [
            f"• {names[1]}  410.00 EUR -> 369.00 EUR (-10.0%) at {host(b)}",
            f"• {names[2]} (Sand, 128 GB)  500.00 EUR -> 450.00 EUR (-10.0%) at {host(a)}",
            f"• {names[3]}  620.00 EUR -> 558.00 EUR (-10.0%) at {host(c)}",
            f"• {names[3]}  InStock -> OutOfStock at {host(a)}",
            f"• {names[4]}  720.00 EUR at {host(c)}",
        ]
    )
    assert notify() is None
    notify(mailbox.url)
    (mail,) = mailbox.received
    assert mail["Subject"] == "Price watch: 1 incomplete run, 1 repriced"
    assert "Our SKU: 003, Our price: 605,00" in mail.get_content()
    assert SECRET.encode() not in b"".join(file.read_bytes() for file in cli.data.glob("crawl.db*"))

    cli.run("compare", "-o", "prices.csv")
    rows = list(csv.DictReader((cli.folder / "prices.csv").read_text("utf-8-sig").splitlines()))[:4]
    assert [row["Our SKU"] for row in rows] == ["001", "002", "003", "004"]
    assert [[float(row[host(shop)] or 0) for shop in shops] for row in rows] == [
        [400, 369, 420],
        [450, 510, 520],
        [600, 610, 558],
        [700, 710, 0],
    ]
    assert [(row["cheapest"], float(row["spread"]), row["matched_by"]) for row in rows] == [
        (host(b), 51, "brand and MPN + watch list"),
        (host(a), 70, "watch list"),
        (host(c), 52, "brand and MPN + watch list"),
        (host(a), 10, "brand and MPN + watch list"),
    ]
    assert all(f"{host(b)}: not seen since" in row["notes"] for row in rows)
    assert f"{host(a)}: sold out" in rows[2]["notes"]
    assert f"{host(c)}: gone" in rows[3]["notes"]

    assert "1 run may have missed changes" in cli.run("report", "-o", "week.xlsx").stdout
    week = cli.folder / "week.xlsx"
    shown = ("Our SKU", "Shop", "Change", "Variant", "Was", "Now")
    assert sorted([row[name] for name in shown] for row in sheet_rows(week, "Changes")) == [
        ["001", host(b), "Price cut", None, 410, 369],
        ["002", host(a), "Price cut", "Sand, 128 GB", 500, 450],
        ["003", host(a), "Sold out", None, "In stock", "Out of stock"],
        ["003", host(c), "Price cut", None, 620, 558],
        ["004", host(c), "Vanished", None, 720, None],
    ]
    assert [row["Our price"] for row in sheet_rows(week, "Comparison")[:4]] == [405, 505, 605, 705]
    assert {row["Product"] for row in sheet_rows(week, "Reviews")} == set(names.values())
    assert load_workbook(week)["Summary"]["A3"].value == "3 runs, of which 1 may have missed changes:"

    cli.run("export", "products", "-o", "products.csv")
    exported = csv.DictReader((cli.folder / "products.csv").read_text("utf-8-sig").splitlines())
    assert sorted(row["Our SKU"] for row in exported) == sorted(["001", "002", "003", "004"] * 3)
