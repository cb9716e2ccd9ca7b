import json

from tests.support.contents import assert_stored_exactly
from tests.support.site import product_page

# The reader has left before the command writes anything.
CLOSED_PIPE = ["bash", "-c", 'set -o pipefail; "$@" 2>errors | true', "-"]


def test_a_closed_output_is_no_error_and_does_not_stop_a_crawl(cli, open_shop):
    shop = open_shop(products=2, reviews=(0, 0))
    cli.prefix = CLOSED_PIPE

    for words in (("crawl", "shop", "-a", f"url={shop.search_url}"), ("status",)):
        cli.run(*words)
        errors = (cli.folder / "errors").read_text()
        assert "Traceback" not in errors
        assert "BrokenPipe" not in errors
    assert_stored_exactly(cli, shop)


def test_json_is_utf_8_under_an_ascii_locale(cli):
    (cli.folder / "page.html").write_text(product_page("Чайник é"), "utf-8")
    cli.environment |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

    assert json.loads(cli.run("extract", "page.html", "--json").stdout)["product"]["name"] == "Чайник é"
