import re
from pathlib import Path

import pytest

from crawler.errors import WrongUsage
from crawler.extract.rules import parse, parse_file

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
        ("version = 4\n[future]", "version is 4, and this crawler reads version 3"),
        ('version = "1"', "version must be the number 3"),
        ("[product]\nsku = .p", "not valid TOML: Invalid value (at line 2"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 70_000, "longer than the limit of 65,536 characters"),
        ('[cookies]\nin = "EUR"', 'cookies belongs to one shop: write [shop."HOST".cookies]'),
        ('[shop.a.test.product]\nsku = "p"', "shop.a.test needs quotes"),
        ('[shop."a.test/en".product]', "must name a host"),
        ('[shop.product]\nsku = "p"', "must name a host"),
        ('[shop."a.test"]\n[shop."https://WWW.a.test/"]', "is given twice"),
        ('[shop."a.test".header]', 'did you mean shop."a.test".headers?'),
        ('[shop."a.test".headers]\n"X Key" = "1"', "is not a name that HTTP allows"),
        ('[shop."a.test".headers]\nKey = "a\\r\\nHost: b"', "must be one line"),
        ('[shop."a.test".headers]\nKey = "$SHOP_KEY"', 'name a variable as { env = "NAME" }'),
        ('[shop."a.test".cookies]\nid = { env = "$KEY" }', "must be the name of an environment variable"),
        ('[shop."a.test".login]\nurl = "/in"\nfields.user = "ann"', "login.logged_in is missing"),
        ('[shop."a.test".extra]\nPrice = "p"', "extra.Price is one of a product's own fields"),
        ('[extra]\n" " = "p"', "must be a name of 1 to 64 characters"),
        ('[product]\nsku = { after = "No." }', "product.sku needs exactly one"),
        ('[product]\nsku = { css = "p", before = 3 }', "needs words in quotes for after and before"),
        ('[product]\nsku = ["p", []]', "product.sku must be a selector"),
        ('[shop."a.test"]\non_miss = "maybe"', 'shop."a.test".on_miss must be "null" or "guess"'),
    ],
    ids=range(41),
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


def test_a_shops_section_is_laid_over_the_common_rules_for_that_shop_alone():
    text = """product = { name = "h1", sku = "b" }
        shop."www.bücher.test".product.price = "i"
        shop."a.test".product.brand = "i"
        shop."a.test:8080".product.seller = "i"
        """

    def own_keys(host):
        return set(parse(text, f"https://{host}/p/1").product) ^ {"name", "sku"}

    assert own_keys("xn--bcher-kva.test") == {"price"}
    assert own_keys("www.a.test:443") == own_keys("a.test:81") == {"brand"}
    assert own_keys("a.test:8080") == {"seller"}
    assert own_keys("api.a.test") == own_keys("b.test") == set()


@pytest.mark.parametrize("page", ["rules.md", "logins.md"])
def test_the_manuals_examples_are_valid(page):
    examples = re.findall(r"```toml\n(.*?)```", (Path(__file__).parents[3] / "docs" / page).read_text(), re.S)
    assert examples
    assert all(file.has_common_rules or file.rules for file in map(parse_file, examples))
