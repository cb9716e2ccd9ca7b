"""A pricing analyst's watch: her prices and her competitors', crawled every day, with the real commands."""

import csv
import json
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

    # One more shop is crawled whole. The sheet finds its products by an EAN, a name, and a size in a menu.
    whole = open_shop("127.0.0.4", style="schema", seed=7, products=3, reviews=(0, 0), variants=5)
    for number in (1, 2, 3):
        whole.set_price(number, 100 * number)
        whole.set_availability(number, "InStock")
    whole.set_price(3, 380, variant=5)
    by_ean, by_name, in_menu = whole.products()
    large = f"{in_menu.name}, {in_menu.offers[4].name}"

    moved = "/old/phone-1"
    b.fault(moved, 301, times=inf, headers={"Location": b.product(1).url})
    sheet = [["Our SKU", "Our price", "Dial", "Handy", "Plain", "Whole", "EAN", "Product"]]
    for number in PRICES:
        urls = [
            a.product(number).offers[1].url if number == 2 else a.product(number).url,
            b.url + moved if number == 1 else f"{b.product(number).url}?utm_source=sheet",
            c.product(number).url.removeprefix("http://"),
        ]
        sheet.append([f"00{number}", f"{number + 3}05,00", *urls, "", "", ""])
    sheet += [
        ["005", "95 €", "", "", "", "", by_ean.gtin, ""],
        ["006", "210", "", "", "", "", "", by_name.name.upper()],
        ["007", "350,-", "", "", "", in_menu.url, "", large],
    ]
    with (cli.folder / "watch.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Phones to watch"], [], *sheet])

    def crawl(status=0):
        settings = {"HTTPCACHE_ENABLED": False, "RETRY_TIMES": 0}
        cli.run("crawl", "shop", url=whole.search_url, urls="watch.csv", **settings, status=status)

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
    assert notify()[0] == "Price watch: 15 new"
    compared = cli.run("compare").stdout
    assert compared.startswith("We are dearer on 4 of 6, equal on 0 and cheaper on 2. 1 more could not be")
    assert "`match` can propose an address" in compared
    sure = [each for each in json.loads(cli.run("match", "watch.csv", "--json").stdout) if each["sure"]]
    assert [(each["row"], each["shop"]) for each in sure] == [(8, host(whole)), (9, host(whole))]
    assert "2 sure matches" in cli.run("match", "watch.csv", "-o", "watch.csv").stdout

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
    whole.set_price(1, 90)
    whole.set_price(3, 340, variant=5)
    crawl(status=3)
    title, lines = notify()
    undercuts, (trouble, *changes) = lines[:4], lines[4:]
    assert title == "Price watch: undercut on 4, 1 incomplete run, 6 repriced, 1 sold out, 1 vanished, 1 new"
    assert [line.partition("  ")[2] for line in undercuts] == [
        "369.00 EUR at Handy, below our 405.00",
        "558.00 EUR at Plain, below our 605.00",
        "90.00 EUR at Whole, below our 95.00",
        "340.00 EUR at Whole, below our 350.00",
    ]
    changes = [line for line in changes if host(whole) not in line]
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
    assert mail["Subject"] == "Price watch: undercut on 3, 1 incomplete run, 4 repriced"
    assert "Our SKU: 003, Our price: 605,00" in mail.get_content()
    assert SECRET.encode() not in b"".join(file.read_bytes() for file in cli.data.glob("crawl.db*"))

    cli.run("compare", "-o", "prices.csv")
    rows = list(csv.DictReader((cli.folder / "prices.csv").read_text("utf-8-sig").splitlines()))[:7]
    assert [(row["Our SKU"], float(row["gap"]), row["position"]) for row in rows] == [
        (f"00{number}", gap, "dearer")
        for number, gap in ((2, 55), (1, 36), (3, 47), (5, 5), (6, 10), (7, 10), (4, 5))
    ]
    rows = sorted(rows, key=lambda row: row["Our SKU"])[:4]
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
    changed = sorted([row[name] for name in shown] for row in sheet_rows(week, "Changes") if row["Our SKU"])
    assert changed == [
        ["001", "Handy", "Price cut", None, 410, 369],
        ["002", "Dial", "Price cut", "Sand, 128 GB", 500, 450],
        ["003", "Dial", "Sold out", None, "In stock", "Out of stock"],
        ["003", "Plain", "Price cut", None, 620, 558],
        ["004", "Plain", "Vanished", None, 720, None],
        ["005", "Whole", "Price cut", by_ean.offers[0].name, 100, 90],
        ["007", "Whole", "Price cut", in_menu.offers[4].name, 380, 340],
    ]
    assert [row["Our price"] for row in sheet_rows(week, "Comparison")[:4]] == [505, 405, 605, 95]
    assert {row["Product"] for row in sheet_rows(week, "Reviews")} == set(names.values())
    assert load_workbook(week)["Summary"]["A3"].value == "3 runs, of which 1 may have missed changes:"

    cli.run("export", "products", "-o", "products.csv")
    exported = csv.DictReader((cli.folder / "products.csv").read_text("utf-8-sig").splitlines())
    assert sorted(filter(None, (row["Our SKU"] for row in exported))) == sorted(
        ["001", "002", "003", "004"] * 3 + ["005", "006", "007"]
    )
