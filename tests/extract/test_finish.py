import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.finish import Markup, WrittenDate, finish
from crawler.items import Comment, Product


def published(text, language, fetched_at="2024-03-10T00:45:00.000+00:00"):
    return finish(
        Comment(product_url="u", published=WrittenDate(text, language), fetched_at=fetched_at)
    ).published


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("March 5, 2024", "en", "2024-03-05"),
        ("5. März 2024", "de-AT", "2024-03-05"),
        ("1er mars 2024", "fr", "2024-03-01"),
        ("5 de marzo de 2024", "es", "2024-03-05"),
        ("5 марта 2024", "ru", "2024-03-05"),
        ("2024年3月5日", "ja", "2024-03-05"),
        ("5 marca 2024", "en", "2024-03-05"),
        ("5 maart 2024", "no such language", "2024-03-05"),
        ("04/03/2024", "en-US", "2024-04-03"),
        ("04/03/2024", "en_GB", "2024-03-04"),
        ("4/3/24", "fr", "2024-03-04"),
        ("04.03.2024", None, "2024-03-04"),
        ("25/03/2024", "en-US", "2024-03-25"),
        ("2024/3/4", None, "2024-03-04"),
        ("2 days ago", "en", "2024-03-08"),
        ("30 minutes ago", "en", "2024-03-10"),
        ("gestern", "de", "2024-03-09"),
        ("il y a 2 semaines", "fr", "2024-02-25"),
    ],
)
def test_a_written_date_becomes_iso(text, language, expected):
    assert published(text, language) == expected


@pytest.mark.parametrize(
    "text", ["04/03/2024", "March 2024", "5 March", "Monday", "31.02.2024", "5", "soon", "in 2 days"]
)
def test_a_date_that_cannot_be_read_is_not_guessed(text):
    assert published(text, None) is None


def test_markup_becomes_text_with_its_paragraphs():
    markup = Markup(
        "<p>Tea &amp;\n <b>cof</b>fee</p><ul><li>1 &lt; 2</li><li>b<br>c</li></ul><script>x</script>"
    )
    assert finish(Product(url="u", description=markup)).description == "Tea & coffee\n1 < 2\nb\nc"


def test_unmarked_values_are_left_alone():
    comment = Comment(product_url="u", body="a <b> &amp; c", published="2024-03-05")
    assert finish(comment) == comment


def test_the_marks_survive_the_way_to_another_process():
    marked = Comment(product_url="u", reply=Markup("<p>Hi</p>"), published=WrittenDate("4/3/24", "fr"))
    received = pickle.loads(pickle.dumps(marked))
    assert finish(received) == Comment(product_url="u", reply="Hi", published="2024-03-04")


def test_extraction_imports_neither_dateparser_nor_scrapy():
    code = (
        "import sys, crawler.extract.rules; sys.exit('dateparser' in sys.modules or 'scrapy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(max_size=30) | st.from_regex(r"\d{1,9}[ ./](\d\d?|May|years ago)[ ./]\d{0,5}", fullmatch=True))
def test_any_text_is_finished_in_one_step(text):
    comment = finish(Comment(product_url="u", body=Markup(text), published=WrittenDate(text, "en")))
    assert {type(comment.body), type(comment.published)} <= {str, type(None)}
