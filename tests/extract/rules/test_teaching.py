from decimal import Decimal

import pytest

from crawler.extract import Document
from crawler.extract.finish import finish_page
from crawler.extract.rules import parse
from crawler.extract.rules.teaching import Lesson, teach
from crawler.extract.rules.teaching.labels import labelled_values
from crawler.extract.rules.teaching.places import Place
from crawler.extract.rules.teaching.specimen import Field, Specimen
from crawler.extract.rules.teaching.writing import with_lessons
from tests.extract.markup import SHOP, jsonld, page

DELIVERY, PRICE = Field("extra", "delivery"), Field("product", "price")


def kettle(number, details):
    body = f"<h1>Kettle Mark {number}</h1><p class='price'>$9{number}.00</p><button>Add to cart</button>"
    return Document(
        page(body + details, title=f"Kettle Mark {number}"), f"{SHOP}/thing-{number}", expect="product"
    )


def taught(document_of, examples, pages=range(1, 9), rules=""):
    """The lessons from examples on the numbered pages, and a reader of other pages under their rules."""
    known = parse(rules, SHOP)
    specimens = {n: Specimen.of(document_of(n), finish_page(known.read(document_of(n)))) for n in pages}
    typed = {field: [(specimens[n], value) for n, value in its.items()] for field, its in examples.items()}
    lessons = teach(typed, {}, list(specimens.values()), known)
    text = with_lessons(rules, "shop.example", [each for each in lessons if not each.problem])
    return lessons, lambda number: finish_page(parse(text, SHOP).read(document_of(number)))


def moving(number, row, around="<div>{}</div>"):
    """Every fourth product has no time of delivery."""
    rows = [("Express delivery", "1 day"), ("Colour", f"Red {number}"), ("Weight", f"{number}00 g")]
    rows += [("Delivery", f"{number}–{number + 1} days")] * bool(number % 4)
    turn = number % len(rows)
    return around.format("".join(row.format(*each) for each in rows[turn:] + rows[:turn]))


@pytest.mark.parametrize(
    ("row", "around"),
    [
        ("<tr><th>{}</th><td>{}</td></tr>", "<table>{}</table>"),
        ("<tr><td><b>{}</b></td><td>:</td><td><i>{}</i><small> (i)</small></td></tr>", "<table>{}</table>"),
        ("<dt>{}\xa0:</dt><dd>{}</dd>", "<dl>{}</dl>"),
        ("<li>{}: {}</li>", "<ul>{}</ul>"),
        ("<b>{}:</b> {}<br>", "<p>{}</p>"),
        ("<p>{}: <b>{}</b></p>", "<div>{}</div>"),
        ("<div class='css-1x2'><span class='css-9a'>{}</span><span class='css-7b'>{}</span></div>", "{}"),
        ("<p>{} in {} from our depot</p>", "{}"),
        ('{{"name": "{}", "value": "{}"}},', '<script type="application/json">{{"facts": [{}0]}}</script>'),
    ],
    ids=range(9),
)
def test_a_new_field_follows_its_label_where_rows_move(row, around):
    _, read = taught(lambda n: kettle(n, moving(n, row, around)), {DELIVERY: {2: "2-3 DAYS"}})

    assert [read(n).product.extra["delivery"] for n in (21, 22, 23, 24)] == [
        "21–22 days",
        "22–23 days",
        "23–24 days",
        None,
    ]


@pytest.mark.parametrize(("typed", "stored"), [("$1.50", "$12.50"), ("1.50", "12.50")])
def test_a_new_field_keeps_a_sign_if_its_example_has_it(typed, stored):
    (lesson,), read = taught(lambda n: kettle(n, f"<p>Postage: ${n}.50</p>"), {DELIVERY: {1: typed}})

    assert lesson.places[0].after.startswith("Postage:")
    assert read(12).product.extra["delivery"] == stored


def test_a_row_that_is_missing_does_not_give_the_next_one():
    def details(n):
        rows = [("Ships", f"in {n} days")] * (n % 3 == 1) + [("Colour", f"Red {n}")]
        return (
            "<table class='facts'>"
            + "".join(f"<tr><th>{a}</th><td>{b}</td></tr>" for a, b in rows)
            + "</table>"
        )

    _, read = taught(lambda n: kettle(n, details(n)), {DELIVERY: {1: "in 1 days"}})

    assert [read(n).product.extra["delivery"] for n in (10, 11)] == ["in 10 days", None]


@pytest.mark.parametrize("typed", ["1.201", "1201", "1 201,00 €", "1,201.00"])
@pytest.mark.parametrize(
    "sale", ["<del>9.999,00 €</del> {}", "<i class='old-price'>9.999,00 €</i> {}", "was 9.999,00 €, now {}"]
)
def test_a_price_is_typed_in_any_notation_and_skips_a_former_one(typed, sale):
    def details(n):
        return f"<div class='trade'>{(sale if n > 10 else '{}').format(f'1.2{n:02},00 €')}</div>"

    _, read = taught(lambda n: kettle(n, details(n)), {PRICE: {1: typed}})

    assert (read(11).product.price, read(11).product.currency) == (Decimal(1211), "EUR")


def test_each_layout_gets_a_selector_whether_its_example_comes_at_once_or_later():
    def document(n):
        return kettle(n, f"<b class='{'trade' if n % 2 else 'dealer'}'>${n}.50</b>")

    (lesson,), at_once = taught(document, {PRICE: {1: "1.50", 2: "2.50"}})
    _, later = taught(
        document, {PRICE: {2: "2.50"}}, rules='[shop."shop.example".product]\nprice = "b.trade"'
    )

    assert lesson.written == ["b.trade", "b.dealer"]
    assert {read(n).product.price for read in (at_once, later) for n in (11, 12)} == {
        Decimal("11.5"),
        Decimal("12.5"),
    }


def test_an_example_that_the_crawler_has_right_by_chance_is_not_taken_for_its_approval():
    def document(n):
        return kettle(n, f"<dl><dt>For the trade</dt><dd>${'9' if n == 1 else '7'}{n}.00</dd></dl>")

    (lesson,), _ = taught(document, {PRICE: {1: "91"}})
    _, read = taught(document, {PRICE: {1: "91", 2: "72"}})

    assert "“For the trade” gives “72.00”" in str(lesson.problem)
    assert read(11).product.price == 711


def test_a_product_s_other_fields_are_read_as_their_kind():
    def document(n):
        stock = "Sold out" if n % 2 else "In stock"
        details = (
            f"<div class='s'>{stock}</div><b class='r'>{n % 5},5 / 5</b><img class='big' src='/i/{n}.jpg'>"
            f"<div class='words'><p>A kettle of {n} litres for the hob.</p><p>It whistles.</p></div>"
        )
        return kettle(n, details + jsonld({"@type": "Thing", "maker": f"Maker {n}"}))

    typed = {"availability": "sold out", "rating": "1.5", "images": "/i/1.jpg", "brand": "maker 1"}
    typed["description"] = "A kettle of 1 litres"
    _, read = taught(document, {Field("product", key): {1: value} for key, value in typed.items()})

    product = read(12).product
    assert {product.sources[key] for key in typed} == {"rules"}
    assert (product.availability, product.rating, product.brand) == ("InStock", 2.5, "Maker 12")
    assert product.images == [f"{SHOP}/i/12.jpg"]
    assert product.description == "A kettle of 12 litres for the hob.\nIt whistles."


def test_a_value_that_only_its_own_page_has_gives_no_rule():
    def document(n):
        return kettle(n, "<p>Grandmother waited 2 to 3 days for hers.</p>" * (n == 1))

    (lesson,), _ = taught(document, {DELIVERY: {1: "2 to 3 days"}})

    assert "few other pages" in str(lesson.problem)


def test_a_variant_s_price_gives_a_rule_only_if_it_is_the_lowest():
    def document(n):
        offers = [{"price": f"{n}{each}.00"} for each in ((5, 3, 4) if n % 2 else (3, 4, 5))]
        return kettle(n, jsonld({"@type": "Thing", "offers": offers}))

    (middle,), _ = taught(document, {PRICE: {1: "14"}})
    _, read = taught(document, {PRICE: {1: "13"}})

    assert "one of a list" in str(middle.problem)
    assert [read(n).product.price for n in (11, 12)] == [113, 123]


def test_two_rows_stay_open_when_there_is_no_other_page():
    rows = "<dl><dt>To a shop</dt><dd>2 days</dd><dt>To your door</dt><dd>2 days</dd></dl>"

    (lesson,), _ = taught(lambda n: kettle(n, rows), {DELIVERY: {1: "2 days"}}, pages=[1])

    assert "“To a shop”" in str(lesson.problem) and "“To your door”" in str(lesson.problem)


def notes(number, block):
    rows = (
        block.format(who=f"Ann {'KLM'[each]}", text=f"Boiled {number}{each} pots.", day=each + 13)
        for each in range(3)
    )
    return kettle(number, f"<section><div class='list'>{''.join(rows)}</div></section>")


def test_reviews_that_were_not_found_get_a_block():
    block = "<div class='n'><div><i>{who}</i><u>{day}.03.2024</u></div><div class='t'>{text}</div></div>"
    typed = {"body": "Boiled 11 pots", "author": "Ann L", "published": "2024-03-14"}

    lessons, read = taught(
        lambda n: notes(n, block), {Field("reviews", key): {1: typed[key]} for key in typed}
    )

    assert (lessons[0].field.key, lessons[0].written) == ("block", "div.n")
    assert [(each.author, each.body, each.published) for each in read(12).comments] == [
        (f"Ann {'KLM'[each]}", f"Boiled 12{each} pots.", f"2024-03-{each + 13}") for each in range(3)
    ]


def test_reviews_that_were_found_keep_their_blocks():
    block = (
        "<div class='review'><b class='author'>A guest</b><span class='stars'>4/5</span>"
        "<p>{text}</p><u>{who}</u></div>"
    )

    lessons, read = taught(lambda n: notes(n, block), {Field("reviews", "author"): {1: "Ann L"}})

    assert [each.field.key for each in lessons] == ["author"]
    assert [each.author for each in read(12).comments] == ["Ann K", "Ann L", "Ann M"]


@pytest.mark.parametrize(
    ("pager", "typed"),
    [
        ("<a href='?at={before}'>Hither</a><a href='?at={after}'>Thither</a>", "Thither"),
        (
            "<a href='?at={before}'>{before}</a><b>{here}</b>"
            "<a href='?at={after}'>{after}</a><a href='?at=99'>99</a>",
            "?at=2",
        ),
    ],
)
def test_a_listing_s_links_are_named_by_their_words_or_their_address(pager, typed):
    def listing(n):
        rows = (
            f"<tr class='{'odd' if each % 2 else 'even'}'><td><a href='/x/{n}{each}'>Thing {each}</a></td>"
            f"<td><a href='/maker/{each}'>Maker</a></td></tr>"
            for each in range(4)
        )
        links = pager.format(before=n - 1, here=n, after=n + 1)
        links = links.partition("</a>")[2] if n == 1 else links
        return Document(
            page(f"<table>{''.join(rows)}</table><p class='way'>{links}</p>"), f"{SHOP}/all?at={n}"
        )

    examples = {Field("listing", "products"): {1: "thing 2"}, Field("listing", "next"): {1: typed}}
    _, read = taught(listing, examples, pages=[1, 2])

    assert read(7).product_urls == [f"{SHOP}/x/7{each}" for each in range(4)]
    assert read(7).next_url == f"{SHOP}/all?at=8"


def test_a_page_s_labelled_values_are_offered():
    details = "<dl><dt>Colour</dt><dd>Red</dd><dt>Size</dt><dd>2 l</dd></dl>"
    details += "<p><b>Ships:</b> today<br>Made in: Peru</p>"

    values = labelled_values(Specimen.of(kettle(1, details)))

    assert sorted(values) == [("Colour", "Red"), ("Made in", "Peru"), ("Ships", "today"), ("Size", "2 l")]


LESSONS = [Lesson(PRICE, [Place("css", ".now")]), Lesson(DELIVERY, [Place("css", "li", after="Ships:")])]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_the_rest_of_a_file_stays_as_it_was(saved):
    before = '# Rivals\nversion = 1\n\n[Shop."www.a.test".Product]\nPRICE = ".was"  # why\n'
    after = '\n# The next shop\n[Shop."b.test".cookies]\nin = "EUR"\n'
    added = '\n[Shop."www.a.test".extra]\ndelivery = { css = "li", after = "Ships:" }\n'

    assert with_lessons(saved(before + after), "a.test", LESSONS) == saved(
        before.replace("= 1", "= 3").replace(".was", ".now") + added + after
    )
