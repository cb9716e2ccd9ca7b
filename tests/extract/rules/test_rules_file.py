import re
from pathlib import Path

import pytest

from crawler.errors import WrongUsage
from crawler.extract.rules import parse

RULES = 'version = 1\n[product]\nprice = ".größe"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[product]\nprise = ".p"', "product.prise is not a known key; did you mean product.price?"),
        ('[review]\nbody = ".p"', "review is not a known key; did you mean reviews?"),
        ('[reviews]\ndate = ".p"', "did you mean reviews.published?"),
        ('price = ".p"', "did you mean product.price?"),
        ('[listing]\nzzz = ".p"', "choose from products, next"),
        ('[product]\nsku = { xpth = "//p" }', "did you mean product.sku.xpath?"),
        ('product = ".p"', "product must be a table"),
        ("[product]\nsku = 3", "product.sku must be a selector"),
        ('[product]\nsku = " "', "product.sku needs a selector"),
        ('[product]\nsku = { css = "p", xpath = "//p" }', "product.sku needs exactly one"),
        ('[product]\nsku = "p"\nSKU = "b"', "product.SKU is given twice"),
        ('[product]\nsku = "p["', "product.sku is not valid css"),
        ('[product]\nsku = "p::txt"', "product.sku is not valid css"),
        ('[product]\nsku = "//p["', "product.sku is not valid xpath"),
        ("""[product]\nsku = '//b[ends-with(., "x")]'""", "no function ends-with()"),
        ('[product]\nsku = { jmespath = "a..b" }', "product.sku is not valid jmespath"),
        ('[product]\nsku = { jmespath = "frist(a)" }', "Unknown function: frist()"),
        ('[reviews]\nbody = "//p"', "reviews.body would search the whole page"),
        ('[reviews]\nbody = { jmespath = "text" }', "reviews.body and reviews.block must both be jmespath"),
        ("version = 3\n[future]", "version is 3, and this crawler reads version 2"),
        ('version = "1"', "version must be the number 2"),
        ("[product]\nsku = .p", "not valid TOML: Invalid value (at line 2"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 70_000, "longer than the limit of 65,536 characters"),
    ],
    ids=range(24),
)
def test_a_mistake_is_named_in_one_line(text, message):
    with pytest.raises(WrongUsage, match=re.escape(message)) as caught:
        parse(text)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("saved", ["\ufeff" + RULES, RULES.replace("\n", "\r\n"), RULES.title()])
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert "größe" in parse(saved).product["price"].compiled.path.lower()


def test_a_no_break_space_in_css_is_a_space():
    pasted, typed = (parse(f'product.sku = ".a{space}.b"').product["sku"] for space in "\xa0 ")
    assert pasted.compiled.path == typed.compiled.path


def test_the_same_text_is_compiled_once():
    assert parse(RULES) is parse(RULES)


def test_the_manuals_examples_are_valid():
    examples = re.findall(
        r"```toml\n(.*?)```", (Path(__file__).parents[3] / "docs/rules.md").read_text(), re.DOTALL
    )
    assert examples
    assert all(parse(example).reviews for example in examples)
