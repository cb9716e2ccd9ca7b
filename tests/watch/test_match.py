"""The list that `match` reads, and the copy of it that it writes."""

import csv
import zipfile

import pytest
import xlsxwriter
from openpyxl import load_workbook

from crawler.errors import WrongUsage
from crawler.seeds.url_lists import read_rows, read_urls
from crawler.watch.filling.filled import write_filled
from crawler.watch.filling.matched import match_list
from crawler.watch.filling.user_list import UserList
from tests.store.samples import only
from tests.watch.samples import EAN, OTHER_EAN, UPC, address, sheet_rows, sold, variant

pytestmark = only("sqlite")

KETTLE, MUG, PAN = "Okuri Field Kettle, 1.7 L", "Okuri Café Mug M300 Red", "Okuri Pan P2000 28 cm"


@pytest.fixture
def match(store, crawl, tmp_path):
    sizes = [variant("24 cm", 20), variant("28 cm", 25, url=address("king", "pan?size=28"))]
    crawl(
        sold("king", 30, name="OKURI Field Kettle 1700 ml"),
        sold("king", 9, "blue", name="=Okuri Café Mug M300 Blue", doubts={"price": "two prices"}),
        sold("king", 20, "pan", name="Okuri Pan P2000", offers=sizes),
        sold("home", 32, name="Wasserkocher", gtin=EAN),
    )

    def match(name, content=None, output=None):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        source = UserList(tmp_path / name)
        lines = match_list(source, store, None)
        if output:
            write_filled(source, lines, tmp_path / output)
        return [
            (each.line.number, candidate.price.url, candidate.is_sure)
            for each in lines
            for candidate, *_ in each.candidates.values()
        ]

    return match


@pytest.mark.parametrize(
    ("content", "first"),
    [
        (f'Our SKU,Product\nK-1,"{KETTLE}"\nK-2,{MUG}\n', 2),
        (f"\ufeffMy products;;\r\n;;\r\nNr;Bezeichnung;VK\r\n1;{KETTLE};1,50\r\n2;{MUG};2,50\r\n", 4),
        (f"Item\tDescription\nK-1\t{KETTLE}\nK-2\t{MUG}\n".encode("utf-16"), 2),
        (f'Code|Goods|Notes\n1|{KETTLE}|"two\nlines"\n2|{MUG}|\n', 2),
        (f"Product\n{KETTLE}\n{MUG}\n", 2),
        (f"{KETTLE}\n{MUG}", 1),
        (f"K-1;{KETTLE}\nK-2;{MUG}\n", 1),
    ],
)
def test_a_list_of_names_reads_the_same_however_it_is_saved(match, tmp_path, content, first):
    found = match("list.csv", content, "filled.csv")
    assert found == [(first, address("king"), True), (first + 1, address("king", "blue"), False)]
    assert list(read_urls(tmp_path / "filled.csv")) == [address("king")]


def test_a_csv_file_gains_the_sure_addresses_and_keeps_its_cells(match, tmp_path):
    rows = [
        ["Week 3"],
        ["SKU", "Name", "EAN", "King", "Margin"],
        ["007", KETTLE, EAN, "", "=B3*2"],
        ["008", MUG, "", "", ""],
        ["009", PAN, "", "", ""],
        ["010", "Garden hose", "", "", ""],
    ]
    match("list.csv", "\n".join(map(";".join, rows)), "filled.csv")
    filled = list(csv.reader((tmp_path / "filled.csv").read_text("utf-8-sig").splitlines(), delimiter=";"))
    assert filled[1:] == [
        [*rows[1], "home.example"],
        ["007", KETTLE, EAN, address("king"), "=B3*2", address("home")],
        [*rows[3], ""],
        ["009", PAN, "", address("king", "pan?size=28"), "", ""],
        [*rows[5], ""],
    ]
    to_check = list(csv.DictReader((tmp_path / "filled-to-check.csv").read_text("utf-8-sig").splitlines()))
    assert [(each["Row"], each["Their product"], each["Why it is not sure"]) for each in to_check] == [
        ("4", "'=Okuri Café Mug M300 Blue", "another colour; its price is doubtful (two prices)"),
        ("6", "", "no shop has anything like it"),
    ]
    assert [row for row, *_ in match("filled.csv")] == [4]


def test_a_workbook_keeps_its_formulas_their_values_and_its_chart(match, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as book:
        book.add_worksheet("Read me").write("A1", "Prices are gross")
        sheet = book.add_worksheet("Range")
        sheet.write_row("A2", ["Product", "Rival", "Cost", "Our price"], book.add_format({"bold": True}))
        for row, (name, rival) in enumerate([(KETTLE, None), (MUG, address("king", "red")), (PAN, "n/a")], 2):
            sheet.write_row(row, 0, [name, rival, 10])
            sheet.write_formula(row, 3, f"=C{row + 1}*1.5", value=15)
        sheet.write_row(5, 0, ["Okuri Café Mug M300 Green"])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Range!$D$3:$D$5"})
        sheet.insert_chart("H2", chart)
    match("list.xlsx", output="filled.xlsx")
    match("filled.xlsx", output="filled.xlsx")  # again, as after another crawl

    filled = tmp_path / "filled.xlsx"
    book = load_workbook(filled)
    assert book.sheetnames == ["Read me", "Range", "Matches to check"]
    assert [cell.value for cell in book["Range"][3]] == [KETTLE, address("king"), 10, "=C3*1.5"]
    assert book["Range"]["B5"].value == "n/a"
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(filled).namelist()
    assert list(read_urls(filled)) == [address("king"), address("king", "red")]
    assert ("Our price", "15") in next(read_rows(filled)).cells
    assert [
        (row["Row"], row["Their price"], row["Address"]) for row in sheet_rows(filled, "Matches to check")
    ] == [
        ("5", 25, address("king", "pan?size=28")),
        ("6", 9, address("king", "blue")),
    ]
    assert book["Matches to check"]["D3"].data_type == "s"


def test_a_list_can_be_written_in_the_other_format(match, tmp_path):
    match("list.csv", f"SKU,EAN\n007,{EAN}\n", "filled.xlsx")
    match("filled.xlsx", output="filled.csv")
    lines = (tmp_path / "filled.csv").read_text("utf-8-sig").splitlines()
    assert lines == ["SKU,EAN,home.example", f"007,{EAN},{address('home')}"]


def test_a_row_with_only_an_address_is_found_elsewhere_by_that_page_s_name(match, crawl):
    crawl(sold("me", 28, name=KETTLE))
    assert match("list.txt", address("me")) == [(1, address("king"), True)]


@pytest.mark.parametrize("content", ["", "SKU,Price\nK-1,5\n", bytes(range(9)) * 9])
def test_a_list_with_no_names_or_codes_is_refused(match, content):
    with pytest.raises(WrongUsage, match="no column of products' names or codes"):
        match("list.csv", content)


def test_a_row_that_names_no_variant_gets_the_product_s_page(match):
    assert match("list.csv", "Product\nOkuri Pan P2000\n") == [(2, address("king", "pan"), True)]


def test_a_variant_that_was_read_at_two_addresses_is_one_candidate(match, crawl):
    own = address("twice", "pot?v=L")
    sizes = [variant("S", 1, gtin=UPC), variant("L", 2, gtin=OTHER_EAN, url=own)]
    pot = {"name": "Brio Pot B7000", "offers": sizes}
    crawl(sold("twice", 1, "pot", **pot), sold("twice", 2, "pot?v=L", start_url=own, variant="L", **pot))
    assert match("codes.csv", f"SKU,EAN\n1,{OTHER_EAN}\n") == [(2, own, True)]
    assert match("names.csv", "SKU,Name\n1,Brio Pot B7000 Large\n") == [(2, own, True)]
