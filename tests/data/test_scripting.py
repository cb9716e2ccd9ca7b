import json
import subprocess
import sys

from crawler import __version__


def test_commands_print_nothing_but_json_when_asked(cli, open_shop):
    shop = open_shop(products=2, reviews=(1, 2))

    def result(*words, **named):
        return json.loads(cli.run(*words, "--json", **named).stdout)

    assert result("seed", shop.search_url)["queued"] == 1
    assert result("pause") == {"job": "default", "action": "pause"}
    assert result("resume")["action"] == "resume"
    crawl = result("crawl", "shop")
    assert (crawl["exit_status"], crawl["status"]["stored"]["products"]) == (0, 2)
    assert (result("failed"), result("failed", "--retry")["queued_pages"]) == ([], 0)
    assert {row["name"] for row in result("compare")} == {each.name for each in shop.products()}
    assert "product" in str(result("rules", shop.search_url)["rules"])
    assert result("forget", "--job", "default", "--yes")["rows"]["products"] == 2
    cli.run("crawl", "links", url=shop.url, depth=0, job="map")
    assert result("graph", "--job", "map")["pages"] == 1


def test_the_help_starts_with_the_main_commands_and_lists_a_spider_s_arguments(cli):
    def output(*words):
        command = [sys.executable, "-m", "crawler.cli", *words]
        return subprocess.check_output(command, cwd=cli.folder, env=cli.environment, text=True)

    overview = output("-h")
    assert overview.index("  preview ") < overview.index("  crawl ") < overview.index("  autoscale ")
    assert "\n  only  " in output("crawl", "-h")
    assert output("version").startswith(f"fleet-crawler {__version__}\nScrapy ")
