import pytest

from crawler.extract import Document, structured
from tests.extract.markup import SHOP, jsonld


def nodes(html, kind="Product"):
    return structured.of_type(Document(html, SHOP).structured, kind)


@pytest.mark.parametrize(
    "source",
    [
        '{"@type": "Product", "name": "Kettle",}',
        '{"@type": "Product", "description": "two\nlines", "name": "Kettle"}',
        '//<![CDATA[\n{"@type": "Product", "name": "Kettle"}\n//]]>',
        '<!-- {"@type": "http://schema.org/Product", "name": "Kettle"}; -->',
        '{"@type": "WebSite"} {"@type": "product", "Name": "Kettle"}',
        "{&quot;@type&quot;: &quot;Product&quot;, &quot;name&quot;: &quot;Kettle&quot;}",
        '{"@graph": [[{"@type": ["Thing", "Product"], "name": {"@value": "Kettle"}}]]}',
        '{"@type": "Product", "description": "A 12" lid, in "red" too", "name": "Kettle"}',
        '{"@type": "Product", "description": "it\\\'s \\d", "sku": , "name": "Kettle"}',
    ],
)
def test_malformed_json_ld_is_read(source):
    (node,) = nodes(f'<script type="application/ld+json">{source}</script>')
    assert (structured.text(node["name"]), node["@syntax"]) == ("Kettle", "json-ld")


def test_parts_with_one_id_are_joined_and_references_followed():
    html = jsonld({"@type": "Product", "@id": "#p", "name": "Kettle", "offers": {"@id": "#o"}})
    html += jsonld({"@type": "Product", "@id": "#p", "sku": "K1"})
    html += jsonld({"@type": "Offer", "@id": "#o", "price": 4, "itemOffered": {"@id": "#p"}})
    (node,) = nodes(html)
    assert (node["sku"], node["offers"]["price"]) == ("K1", 4)
    assert node["offers"]["itemOffered"] is node


def test_reviews_that_share_an_id_stay_apart():
    assert (
        len(nodes(jsonld([{"@type": "Review", "@id": "#r", "name": name} for name in "ab"]), "Review")) == 2
    )


@pytest.mark.parametrize(
    ("rating", "scaled"),
    [("4,5", 4.5), ({"ratingValue": 90, "bestRating": "100"}, 4.5), ({"ratingValue": 90}, None), (0, None)],
)
def test_a_rating_is_scaled_to_five_when_its_scale_is_known(rating, scaled):
    assert structured.rating(rating) == scaled
