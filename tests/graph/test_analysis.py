import csv
import io
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from crawler.graph import formats, groups
from crawler.graph.answers import answers
from crawler.graph.layout import lay_out
from crawler.graph.model import build, page_ranks
from tests.graph.maps import HOSTILE, SITE, SMALL, rows_of


def written(writer, pages):
    rows, file = rows_of(pages), io.BytesIO()
    writer(build(*rows), rows[1], file)
    return file.getvalue()


def test_each_page_has_its_kind_and_depth():
    assert {node.url.removeprefix(SITE): (node.kind, node.depth) for node in build(*rows_of(SMALL))} == {
        "/": ("start", 0),
        "/docs/": ("ordinary", 1),
        "/docs/install": ("single parent", 2),
        "/docs/odd": ("dead end", 3),
        "/old": ("redirect", 1),
        "/gone": ("failed", 1),
        "/docs/later": ("unvisited", 3),
        "https://other.example/": ("external", 1),
    }


def test_pagerank_solves_its_equations():
    nodes = build(*rows_of({"/": (200, "", ["/", "/a"]), "/a": (200, "", [])}))

    # home = 0.075 + 0.85 * a / 2, and home + a = 1
    assert page_ranks(nodes) == pytest.approx([0.5 / 1.425, 0.925 / 1.425], abs=1e-3)


def test_a_broken_link_behind_a_redirect_names_the_page_to_mend():
    assert f"    on {SITE}/, as {SITE}/old" in answers(build(*rows_of(SMALL)), None)


def test_a_loop_of_redirects_from_the_start_page_is_told_once():
    lines = list(answers(build(*rows_of({"/": (302, "", ["/a"]), "/a": (301, "", ["/"])})), None))

    assert [line for line in lines if "->" in line] == [f"  {SITE}/ -302-> {SITE}/a -301-> {SITE}/ (a loop)"]


def test_folders_link_wherever_their_pages_do():
    folders = groups.group(build(*rows_of(SMALL)), groups.folder, 10).nodes

    assert [(node.url, node.members, sorted(node.targets)) for node in folders] == [
        (f"{SITE}/", 3, [1, 2]),
        (f"{SITE}/docs/", 4, [0]),
        ("https://other.example/", 1, []),
    ]


@pytest.mark.parametrize("writer", [formats.write_graphml, formats.write_gexf])
def test_xml_files_hold_every_link_and_keep_titles_as_text(writer):
    root = etree.fromstring(written(writer, SMALL | {"/docs/odd": (200, HOSTILE + "\x0b\uffff", [])}))

    ids = {node.get("id") for node in root.iter("{*}node")}
    edges = [(edge.get("source"), edge.get("target")) for edge in root.iter("{*}edge")]
    assert len(ids) == 8
    assert len(set(edges)) == sum(len(links) for *_, links in SMALL.values())
    assert ids == {end for edge in edges for end in edge}
    assert HOSTILE + "\ufffd\ufffd" in root.xpath("//text() | //@value")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"])
def test_a_spreadsheet_takes_no_link_text_for_a_formula(text):
    file = written(formats.write_csv, {"/": (200, text, ["/"])})

    assert list(csv.reader(io.StringIO(file.decode())))[1] == [f"{SITE}/", f"{SITE}/", f"'{text}", "0", "200"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 60), st.floats(1, 8)), min_size=1, max_size=60))
def test_no_node_hides_another_s_centre_in_any_forest(choices):
    parents = [
        choice % number if number and choice < 58 else None for number, (choice, _) in enumerate(choices)
    ]
    radii = [radius for _, radius in choices]

    places = lay_out(parents, radii)

    for one, other in combinations(range(len(places)), 2):
        assert abs(places[one] - places[other]) > max(radii[one], radii[other])
