import csv
import io
import tracemalloc
import zipfile

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crawler.errors import WrongUsage
from crawler.seeds.url_lists import ListRow, read_rows, read_urls, workbook

A, B, C = "https://shop.example/p/1", "https://shop.example/p/2?a=1", "https://shop.example/phone,3,red.html"
PICTURE = "https://cdn.example/"


@pytest.fixture
def read(tmp_path, caplog):
    def read(content, name="urls.csv"):
        """The URLs, and the warnings less the file's name."""
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        caplog.clear()
        return list(read_urls(path)), [line.removeprefix(str(path))[2:] for line in caplog.messages]

    return read


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}\n{C}",
        f"\ufeff# phones, to crawl\r\n\r\n  {A}\xa0\r\n{B}  # cheap\r\n<{C}>\r\n",
        f'URL\r{A}\r{B}\r"{C}"\r',
        f"name\turl\né\t{A}\nb\t{B}\nc\t{C}\n".encode("utf-16"),
        f"sep=;\nMy list;;\n;;\nName;Link;Preis\nCafé;{A};1,50\nb;{B};2,50\nc;{C};3,00\n".encode("cp1252"),
        f'Exported:,today\n\n#,name,url\n1,"two\nlines",{A}\n2,"a, b",{B}\n3,c,{C}\n',
        f'{A},Phone one\n{B},Phone two\n"{C}",Three\n',
        f'url,price\n{A},1\n{B},2\n"{C}",3\n',
        f"a | {A}\nb | {B}\nc | {C}\n",
        f'name,url\n"5 inch,{A}\nb,{B}\nc,"{C}"\n',
        f"image,page\n{PICTURE}1,{A}\n{PICTURE}2,{B}\n{PICTURE}3,{C}\n",
        f"{PICTURE}1.jpg;{A}\n{PICTURE}2.png?w=1;{B}\n{PICTURE}3.webp;{C}\n",
        f'Source:,{PICTURE}export\nSKU,One,Two\n1,{A},{B}\n2,"{C}",\n',
        f'SKU,https://shop.example/,www.other.example\n1,{A},{B}\n2,"{C}",\n',
        f'SKU,URLs\n1,"{A}\n{B} (sale)"\n2,"{C}"\n',
        f'#{A}/old,x\n{A},\n{B},\n"{C}",\n',
    ],
)
def test_a_list_as_people_save_it_reads_like_a_clean_one(read, content):
    assert read(content) == ([A, B, C], [])


SHEET = [
    ["Our SKU", "Name", "Our price", "shop.example", "Photo World", "Image"],
    ["007", "Café, groß", "19.90", A, "other.example/x?id=1", f"{PICTURE}1.jpg"],
    ["K-2", "USB3.0/HDMI", "5.00", "n/a", "127.0.0.1:8000/y", ""],
    ["K-3", "bol.com", "", "www.shop.example/p/3", "", ""],
]
SHEET_ROWS = [
    ListRow(
        urls,
        [("Our SKU", row[0]), ("Name", row[1]), ("Our price", row[2]), ("Image", row[5])],
    )
    for row, urls in zip(
        SHEET[1:],
        [
            [("shop.example", A), ("Photo World", "https://other.example/x?id=1")],
            [("Photo World", "http://127.0.0.1:8000/y")],
            [("shop.example", "https://www.shop.example/p/3")],
        ],
        strict=True,
    )
]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_sheet_gives_each_competitor_s_address_and_the_row_s_other_cells(
    tmp_path, caplog, separator, encoding
):
    with (tmp_path / "list.csv").open("w", encoding=encoding, newline="") as file:
        rows = [["Watch list, week 3"], [], *SHEET[:2], [""] * 6, SHEET[0], *SHEET[2:]]
        csv.writer(file, delimiter=separator).writerows(rows)
    assert (list(read_rows(tmp_path / "list.csv")), caplog.messages) == (SHEET_ROWS, [])


def test_a_workbook_s_cells_read_as_they_are_shown(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx", {"strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(SHEET):
            sheet.write_row(number, 0, row)
        sheet.write_number("A2", 7, book.add_format({"num_format": "000"}))
        sheet.write_column("C2", [19.9, 4.995], book.add_format({"num_format": "#,##0.00"}))
        sheet.write_url("D2", A, string="link")
    assert list(read_rows(tmp_path / "list.xlsx")) == SHEET_ROWS


def test_a_name_that_is_a_hyperlink_is_also_a_cell(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Our SKU", "Rival"])
        for number in (1, 2):
            sheet.write_url(number, 0, f"{A}/{number}", string=f"K-{number}")
            sheet.write_url(number, 1, f"{B}{number}", string="link")
    first, _ = read_rows(tmp_path / "list.xlsx")
    assert first == ListRow([("Our SKU", f"{A}/1"), ("Rival", f"{B}1")], [("Our SKU", "K-1")])


def test_a_bad_address_costs_its_row_no_other_and_a_late_column_is_read(read):
    filler = "".join(f"{number},{A}/{number},,\n" for number in range(1200))
    urls, warnings = read(f"SKU,One,Two,Three\na,htp://typo.example/1,{B},\nb,-,-,\n{filler}c,,,{A}/late\n")
    assert (len(urls), urls[0], urls[-1]) == (1202, B, f"{A}/late")
    assert [line[:21] for line in warnings] == ["line 2: 'htp://typo.e", "line 3: it has no add"]


def test_commas_on_every_line_are_part_of_the_addresses_unless_the_file_is_named_csv(read):
    assert read(f"{C}\n{C}?b\n", "urls.txt") == read(f"url\n{C}\n{C}?b\n") == ([C, f"{C}?b"], [])
    urls, (notice,) = read(f"{A},5\n{B},6\n")
    assert urls == [A, B]
    assert "quote them" in notice


def test_a_column_of_brands_pages_is_left_out_and_named(read):
    assert read(f"Brand URL,Product URL\n{A}/x,{A}\n{A}/y,{B}\n") == (
        [A, B],
        ["not crawling the addresses under 'Brand URL'"],
    )


def test_bad_lines_are_reported_by_number_and_the_rest_goes_on(read):
    lines = ["htp://me:secret@shop.example/", A, "", "oops", f"{A} {B}", A + "x" * 300_000, A + "é", B]
    urls, warnings = read("\n".join(lines).encode("cp1252"), "urls.txt")  # é lies past the opening
    assert urls == [A, B]
    assert [line.partition(":")[0] for line in warnings] == [f"line {n}" for n in (1, 4, 5, 6, 7)]
    assert "secret" not in "".join(warnings)


def test_a_row_whose_address_may_be_cut_or_is_missing_is_reported(read):
    urls, warnings = read(f'url,name\n{A},"two\nlines"\n{C},x\n,y\n{B},red one, large\n')
    assert urls == [A, B]
    assert warnings == [
        "line 4: it has more cells than the header; put its address in double quotes",
        "line 5: it has no address in column 1",
    ]


def test_a_flood_of_bad_lines_is_counted(read):
    urls, warnings = read(f"{A}\n" + "oops\n" * 1500 + B)
    assert (urls, len(warnings), warnings[-1]) == ([A, B], 21, "1,480 more bad lines were left out")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no web address"),
        (bytes(range(256)) * 9, "holds no web address"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old or encrypted"),
        (None, "cannot read"),
    ],
    ids=["empty", "binary", "damaged", "xls", "missing"],
)
def test_a_file_of_no_use_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(WrongUsage, match=cause):
        read(content)


def test_a_workbook_gives_texts_and_hyperlinks_from_each_visible_sheet(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "Read me")
        sheet = book.add_worksheet("Phones")
        sheet.write("B1", "Our phones")
        sheet.write_row("B3", ["Photo", "Product", "Price"])
        sheet.write_column("B4", [f"{PICTURE}{number}" for number in range(4)])
        sheet.write_url("C4", A, string="Phone one")
        sheet.write_formula("C5", f'=HYPERLINK("{B}","Phone two")', value="Phone two")
        sheet.write("C6", "to come")
        sheet.write_url("C7", f"{A}/stale", string=C)
        book.add_worksheet("More").write_string("A1", f"{A}/more")
        hidden = book.add_worksheet("Old")
        hidden.write_string("A1", f"{A}/old")
        hidden.hide()
    urls, (warning,) = read(None, "list.xlsx")
    assert urls == [A, B, C, f"{A}/more"]
    assert warning.startswith("sheet 'Phones', row 6: 'to come' is not")


def test_a_workbook_past_the_limit_is_refused_unread(read, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_UNPACKED_MB", 1)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 1_000_001)
    with pytest.raises(WrongUsage, match="more than 1 MB; save it as CSV"):
        read(None, "big.xlsx")


def test_the_first_urls_of_a_million_come_without_the_rest_being_held(tmp_path):
    path = tmp_path / "urls.csv"
    path.write_text("name,url\n" + f"phone,{A}\n" * 1_000_000)
    tracemalloc.start()
    try:
        urls = read_urls(path)
        assert {next(urls) for _ in range(2000)} == {A}
        assert tracemalloc.get_traced_memory()[1] < 4e6 < path.stat().st_size
    finally:
        tracemalloc.stop()


@settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(st.text('ab ,;|"\n'), st.text("xy,;", max_size=4)), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.booleans(),
)
def test_whatever_a_csv_writer_saves_under_a_header_is_read_back(read, rows, separator, url_first):
    table = [("name", "url"), *((name, f"{A}/{path}") for name, path in rows)]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(row[::-1] if url_first else row for row in table)
    assert read(saved.getvalue()) == ([url for _, url in table[1:]], [])


def test_a_list_of_codes_alone_needs_a_shop_beside_it(tmp_path, caplog):
    (tmp_path / "codes.csv").write_text("SKU;EAN\nK-1;4006381333931\n")
    row = ListRow([], [("SKU", "K-1"), ("EAN", "4006381333931")])
    assert (list(read_rows(tmp_path / "codes.csv")), caplog.messages) == ([row], [])
    with pytest.raises(WrongUsage, match="`match` fills them in"):
        next(read_rows(tmp_path / "codes.csv", needs_address=True))


def test_a_workbook_s_amount_keeps_the_currency_of_its_format(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["URL", "Our price"])
        for row, pattern in enumerate(["[$£-809]#,##0.00", '0.00 "zł"', "#,##0.00 €", "[$-409]0.00"], 1):
            sheet.write(row, 0, A)
            sheet.write(row, 1, 47.481, book.add_format({"num_format": pattern}))
    amounts = [row.cells[0][1] for row in read_rows(tmp_path / "list.xlsx")]
    assert amounts == ["47.48 £", "47.48 zł", "47.48 €", "47.48"]
