"""Three runs of a price watch over two shops, written straight into a store."""

from decimal import Decimal

from crawler.items import Gone, Offer
from crawler.store.products.jobs import COMPLETE
from tests.monitor.staging import MARKUP
from tests.store.samples import at, comment, product

SHOP, RIVAL = "https://shop.example/", "https://rival.example/"
FORMULA = f"=1+1 {MARKUP}"
RUNS = [1_740_823_200_000 + day * 86_400_000 for day in range(3)]

# A product's name, and its price in each run. "" is no price, and None is no page.
PRICES = {
    "phone": ("Téléphone", ["200 EUR", "200 EUR", "150 EUR"]),
    "kettle": ("Große Tasse", ["20 EUR", "10 EUR", "10 EUR"]),
    "lamp": (FORMULA, ["40 EUR", "40 EUR", "44 EUR"]),
    "yacht": ("Yacht", ["125000000 IDR", "7000 EUR", ""]),
    "radio": ("Radio", ["30 EUR", "30 EUR", None]),
    "fan": ("Fan, 100% steel", [None, None, "25 EUR"]),
}
GTINS = {"phone": "4006381333931", "lamp": "5901234123457"}


def offered(day, shop, key, name, terms, **more):
    amount, _, currency = terms.partition(" ")
    price = {"price": Decimal(amount), "currency": currency} if amount else {}
    return product(day, shop + key, name=name, gtin=GTINS.get(key), availability="InStock", **price, **more)


def write_run(store, day, job="watch"):
    records = [
        offered(day, SHOP, key, name, prices[day], brand="Acme", rating=len(key) - 2.0, review_count=3)
        for key, (name, prices) in PRICES.items()
        if prices[day] is not None
    ]
    sizes = {"S": 8, "L": 9 if day == 2 else 10}
    offers = [
        Offer(name=size, sku=size, price=Decimal(price), currency="EUR") for size, price in sizes.items()
    ]
    records.append(offered(day, SHOP, "shirt", "Shirt", "8 EUR", offers=offers))
    records.append(
        comment(f"Day {day} {MARKUP}", day, SHOP + "phone", published=f"2025-03-0{day + 1}", rating=4)
    )
    store.write(job, RUNS[day], [records])
    for url in store.mark_missing(job, RUNS[day], ["all"]):
        store.write(job, RUNS[day], [[Gone(url=url, fetched_at=at(day))]])
    store.end_run(job, RUNS[day], COMPLETE, "all")


def write_rival(store):
    records = [offered(2, RIVAL, "phone", "Phone", "165 EUR"), offered(2, RIVAL, "lamp", FORMULA, "22 EUR")]
    store.write("rival", RUNS[2], [records])
    store.end_run("rival", RUNS[2], COMPLETE, "all")


def write_all(store):
    for day in range(len(RUNS)):
        write_run(store, day)
    write_rival(store)
