import json
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import requests
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.servers.databases import missing
from tests.servers.redis_server import free_port
from tests.support.cli import ROOT
from tests.support.waiting import wait_for

MONITORING = ROOT / "deploy" / "monitoring"


def program(name):
    return shutil.which(name) or missing(f"no {name} on PATH")


def samples(dashboard):
    families = text_string_to_metric_families(dashboard.ask("metrics").text)
    return [sample for family in families for sample in family.samples]


def test_the_series_that_keda_reads_exist_before_the_job_does(open_dashboard):
    text = open_dashboard().ask("metrics").text
    read = re.findall(r"valueLocation: (.*)", (ROOT / "deploy/kubernetes/autoscaling.yaml").read_text())
    assert read
    assert all(f"{series} 0.0\n" in text for series in read)


def test_hosts_workers_and_failures_add_no_series(job, open_dashboard):
    dashboard = open_dashboard()
    before = [(sample.name, sample.labels) for sample in samples(dashboard)]
    for number in range(5):
        job.add("product", 2, f"shop-{number}.test")
        job.show_worker(f"worker-{number}", hosts=[f"shop-{number}.test"])
        job.end("product", 1, "failed", {f"odd {number}": 1}, reason=f"cause {number}")
    after = samples(dashboard)
    assert [(sample.name, sample.labels) for sample in after] == before
    values = {
        sample.name: sample.value for sample in after if sample.labels.get("stage") in (None, "product")
    }
    assert [values[f"crawler_{name}"] for name in ("queue_depth", "pages_failed", "workers")] == [5, 5, 5]


def test_without_redis_there_are_no_zeros_to_scale_down_on(redis_server, open_dashboard):
    redis_server.kill()
    assert [(sample.name, sample.value) for sample in samples(open_dashboard())] == [("crawler_redis_up", 0)]


@pytest.fixture
def prometheus(tmp_path, open_dashboard, cleanup):
    """Runs on the shipped configuration, with only its target and its intervals changed."""
    dashboard = open_dashboard(CRAWLER_DASHBOARD_TOKEN="open sesame")
    folder = Path(shutil.copytree(MONITORING, tmp_path / "prometheus"))
    (folder / "token").write_text("open sesame\n")
    config = (folder / "prometheus.yml").read_text().replace("15s", "2s")
    (folder / "prometheus.yml").write_text(config.replace("127.0.0.1:8080", dashboard.url.split("/")[2]))
    address = f"127.0.0.1:{free_port()}"
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address={address}"]
    process = subprocess.Popen([program("prometheus"), *options], cwd=folder, stderr=subprocess.DEVNULL)
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    session = cleanup.enter_context(requests.Session())
    session.trust_env = False

    def ask(verb, **parameters):
        assert process.poll() is None
        with suppress(requests.ConnectionError):
            response = session.get(f"http://{address}/api/v1/{verb}", params=parameters, timeout=60)
            assert response.status_code in (200, 503), response.text
            return response.json()["data"] if response.ok else None

    return ask


def test_prometheus_answers_every_query_of_the_grafana_dashboard_and_the_alerts(
    job, redis_server, prometheus
):
    def answer(query):
        query = query.replace("$job", "default").replace("$__rate_interval", "5m")
        return (prometheus("query", query=query) or {}).get("result")

    redis_server.client.config_set("maxmemory", "1gb")
    job.add("product", 10)
    (depth,) = wait_for(lambda: answer('crawler_queue_depth{job="default",stage="product"} > 0'), "a scrape")
    assert depth["value"][1] == "10"
    job.end("product", 4, tally={"cache_hit": 1, "cache_miss": 3, "products": 1})
    wait_for(lambda: answer("rate(crawler_pages_done_total[5m]) > 0"), "another scrape")

    grafana = json.loads((MONITORING / "grafana.json").read_text())
    queries = [target["expr"] for panel in grafana["panels"] for target in panel["targets"]]
    assert [query for query in queries if not answer(query)] == []

    rules = yaml.safe_load((MONITORING / "alerts.yml").read_text())["groups"][0]["rules"]
    assert [rule["alert"] for rule in rules if answer(rule["expr"])] == ["CrawlerNoWorkers"]
    assert len(prometheus("rules")["groups"][0]["rules"]) == len(rules)
    named = set(re.findall(r"crawler_\w+", json.dumps([grafana, rules])))
    assert named <= set(prometheus("label/__name__/values"))


def test_each_alert_fires_for_its_fault_alone():
    command = [program("promtool"), "test", "rules", Path(__file__).with_name("alert_cases.yml")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
