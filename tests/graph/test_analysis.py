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
from crawler.graph.sections import hierarchy
from tests.graph.maps import CAFE, HOSTILE, SITE, SMALL, rows_of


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

    assert [(node.url, node.members.total(), sorted(node.targets)) for node in folders] == [
        (f"{SITE}/", 3, [1, 2]),
        (f"{SITE}/docs/", 4, [0]),
        ("https://other.example/", 1, []),
    ]


def test_a_host_is_one_group_by_any_scheme_and_with_or_without_www():
    hosts = groups.group(build(*rows_of(CAFE)), groups.host, 10).nodes

    assert [node.members.total() for node in hosts if "roaster" in node.url] == [2]


def test_a_page_hangs_from_its_folder_s_index_though_the_start_page_links_to_it():
    nodes = build(*rows_of(CAFE))

    uppers = {
        node.url: nodes[upper].url for node, upper in zip(nodes, hierarchy(nodes), strict=True) if upper
    }
    assert uppers[f"{SITE}/blog/roast"] == f"{SITE}/blog/"


PATHS = ["/", "/a", "/a/", "/a/index.html", "/a/x", "/a?page=2", "/a/b/", "/a/b/y", "/c/", "/c/z"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PATHS), unique=True), min_size=len(PATHS), max_size=len(PATHS)))
def test_the_hierarchy_is_a_forest_of_real_links(links):
    nodes = build(*rows_of({path: (200, "", its) for path, its in zip(PATHS, links, strict=True)}))

    uppers = hierarchy(nodes)

    for number in range(len(nodes)):
        for _ in nodes:
            if uppers[number] is not None:
                assert number in nodes[uppers[number]].targets
                number = uppers[number]
        assert uppers[number] is None


def test_outside_links_move_no_page_of_the_site():
    parents = [None, 0, 0, 1, 1, 2]

    with_outside = lay_out([*parents, *[3] * 200], [1] * 206, outside=range(6, 206))

    assert with_outside[:6] == lay_out(parents, [1] * 6)


@pytest.mark.parametrize("writer", [formats.write_graphml, formats.write_gexf])
def test_xml_files_hold_every_link_and_keep_titles_as_text(writer):
    root = etree.fromstring(written(writer, SMALL | {"/docs/odd": (200, HOSTILE + "\x0b\uffff", [])}))

    ids = {node.get("id") for node in root.iter("{*}node")}
    edges = [(edge.get("source"), edge.get("target")) for edge in root.iter("{*}edge")]
    assert len(ids) == 8
    assert len(set(edges)) == sum(len(links) for *_, links in SMALL.values())
    assert ids == {end for edge in edges for end in edge}
    assert HOSTILE + "\ufffd\ufffd" in root.xpath("//text() | //@value")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "＝1+1"])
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
    leaves = set(range(len(parents))) - set(parents)

    places = lay_out(parents, radii, outside={leaf for leaf in leaves if leaf % 3 == 0})

    for one, other in combinations(range(len(places)), 2):
        assert abs(places[one] - places[other]) > max(radii[one], radii[other])
