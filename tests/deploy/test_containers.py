"""No container engine is used: the files are validated, and their commands run as local processes."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import jsonschema
import kubernetes_validate
import pytest
import redis
import yaml

from tests.servers.databases import running
from tests.servers.redis_server import free_port
from tests.support.cli import ROOT, Command
from tests.support.contents import assert_stored_exactly
from tests.support.waiting import wait_for

DEPLOY = ROOT / "deploy"
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
KUSTOMIZATION = yaml.safe_load((DEPLOY / "kubernetes/kustomization.yaml").read_text())
MANIFESTS = [
    manifest
    for name in KUSTOMIZATION["resources"]
    for manifest in yaml.safe_load_all((DEPLOY / "kubernetes" / name).read_text())
]
PODS = {
    manifest["metadata"]["name"]: manifest["spec"]["template"]["spec"]["containers"][0]
    for manifest in MANIFESTS
    if "template" in manifest["spec"]
}


def pairs(words):
    return dict(word.split("=", 1) for word in words)


def new_secrets():
    return pairs(subprocess.check_output([DEPLOY / "new-secrets"], text=True).split())


def interpolate(text, variables):
    return re.sub(r"\$\{(\w+)(?::[-?]([^}]*))?}", lambda match: variables.get(match[1], match[2]), text)


def image_environment():
    dockerfile = (DEPLOY / "Dockerfile").read_text().replace("\\\n", "")
    return pairs(shlex.split(re.search(r"(?m)^ENV (.*)", dockerfile)[1]))


def compose_environment(service, secrets):
    own = COMPOSE["services"][service]["environment"]
    return {name: interpolate(value, secrets) for name, value in own.items()}


def pod_environment(pod, secrets):
    (config,) = KUSTOMIZATION["configMapGenerator"]
    return pairs(config["literals"]) | secrets | {entry["name"]: entry["value"] for entry in PODS[pod]["env"]}


def test_the_compose_file_and_the_manifests_match_their_schemas():
    schema = files("check_jsonschema.builtin_schemas.vendor").joinpath("compose-spec.json").read_text()
    jsonschema.validate(COMPOSE, json.loads(schema))
    for manifest in MANIFESTS:
        if not manifest["apiVersion"].startswith("keda.sh/"):
            kubernetes_validate.validate(manifest, "1.33", strict=True)


def test_kubernetes_runs_what_compose_runs_with_secrets_that_are_new_each_time():
    secrets = new_secrets()
    assert not set(secrets.values()) & set(new_secrets().values())
    for service, pod in {"writer": "writer", "dashboard": "dashboard", "worker": "product"}.items():
        expected = compose_environment(service, secrets) | {"CRAWLER_ROLE": pod}
        assert expected.items() <= pod_environment(pod, secrets).items()
    for name in ("redis", "cache"):
        key = PODS[name]["env"][0]["valueFrom"]["secretKeyRef"]["key"]
        words = [word.replace("$(REDISCLI_AUTH)", secrets[key]) for word in PODS[name]["args"]]
        assert words == [interpolate(word, secrets) for word in COMPOSE["services"][name]["command"]]


def test_keda_scales_each_stage_by_its_own_figure():
    scaled = [manifest["spec"] for manifest in MANIFESTS if manifest["kind"] == "ScaledObject"]
    environments = [pod_environment(spec["scaleTargetRef"]["name"], {}) for spec in scaled]
    assert [environment["CRAWLER_ROLE"] for environment in environments] == ["search", "product", "comments"]
    for spec, environment in zip(scaled, environments, strict=True):
        labels = 'job="{CRAWLER_JOB}",stage="{CRAWLER_ROLE}"'.format(**environment)
        assert spec["triggers"][0]["metadata"]["valueLocation"] == f"crawler_workers_wanted{{{labels}}}"


def keda_finds_its_figure(scaler, port, secrets):
    url = urlsplit(scaler["url"])
    headers = {"Host": url.netloc, "Authorization": f"Bearer {secrets['CRAWLER_DASHBOARD_TOKEN']}"}
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", url.path, headers=headers)
        return f"\n{scaler['valueLocation']} " in connection.getresponse().read().decode()


class Container:
    """The image's entrypoint and probe, with the image's environment and a folder for its paths."""

    def __init__(self, folder, environment, *words):
        folder.mkdir()
        (folder / "crawler").write_text(f"#!{sys.executable}\nfrom crawler.cli import main\nmain()\n")
        (folder / "crawler").chmod(0o755)
        self.liveness_file = folder / "alive"
        self._environment = image_environment() | environment
        self._environment |= {
            "PATH": os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": str(ROOT),
            "CRAWLER_DATA_DIR": str(folder),
            "CRAWLER_LIVENESS_FILE": str(self.liveness_file),
        }
        self.command = Command([DEPLOY / "entrypoint", *words], folder, self._environment, folder / "log")

    def passes_probe(self):
        return subprocess.run([DEPLOY / "probe"], env=self._environment, capture_output=True).returncode == 0

    def age_liveness_file(self):
        os.utime(self.liveness_file, (time.time() - 120,) * 2)


@pytest.mark.parametrize(
    ("environment", "cause"),
    [({}, "set REDIS_URL"), ({"REDIS_URL": "redis://queue.invalid", "CRAWLER_ROLE": "cook"}, "not 'cook'")],
)
def test_a_container_that_lacks_a_redis_or_a_role_says_so(tmp_path, environment, cause):
    assert cause in Container(tmp_path / "container", environment).command.wait(2).cause


def test_the_services_store_a_shop_outlast_redis_and_stop_on_sigterm(
    cli, open_shop, start_redis, tmp_path, cleanup
):
    shop = open_shop(products=4, reviews=(3, 12))
    secrets, servers, port = new_secrets(), {}, free_port()
    for name in ("redis", "cache"):
        _, *options = (interpolate(word, secrets) for word in COMPOSE["services"][name]["command"])
        servers[name] = start_redis(*options)
    cli.environment["STORE_URL"] = cleanup.enter_context(running("postgresql")).fresh_url()

    def start(name, service, *words):
        environment = compose_environment(service, secrets) | {"STORE_URL": cli.environment["STORE_URL"]}
        environment |= {"CRAWLER_DASHBOARD_HOST": "127.0.0.1", "CRAWLER_DASHBOARD_PORT": str(port)}
        for setting, host in {"REDIS_URL": "redis", "HTTPCACHE_REDIS_URL": "cache"}.items():
            local = f"@127.0.0.1:{servers[host].port}"
            environment[setting] = environment[setting].replace(f"@{host}:6379", local)
        container = Container(tmp_path / name, environment, *words)
        cleanup.callback(container.command.kill)
        return container

    writer, worker, dashboard = (start(name, name) for name in ("writer", "worker", "dashboard"))
    worker.command.wait_to_say("Waiting for job")
    writer.command.wait_to_say("Storing the records")
    start("seed", "worker", "seed", shop.search_url).command.wait()

    wait_for(lambda: len(cli.rows("comments")) == shop.catalogue.comment_count, "every review")
    assert_stored_exactly(cli, shop)
    assert redis.Redis(port=servers["cache"].port, password=secrets["CACHE_PASSWORD"]).dbsize()

    wait_for(dashboard.passes_probe, "the dashboard")
    scalers = [m["spec"]["triggers"][0]["metadata"] for m in MANIFESTS if m["kind"] == "ScaledObject"]
    wait_for(lambda: all(keda_finds_its_figure(scaler, port, secrets) for scaler in scalers), "the metrics")

    servers["redis"].kill()
    worker.command.wait_to_say("Waiting: cannot reach")
    for container in (writer, worker):
        container.age_liveness_file()
    wait_for(lambda: writer.passes_probe() and worker.passes_probe(), "signs of life with Redis away")

    worker.command.signal(signal.SIGSTOP)
    wait_for(lambda: worker.command.process.status() == "stopped", "the worker to freeze")
    worker.age_liveness_file()
    assert not worker.passes_probe()
    worker.command.signal(signal.SIGCONT)

    for container in (writer, worker, dashboard):
        container.command.signal(signal.SIGTERM)
    for container, status in ((writer, 0), (worker, 130), (dashboard, 0)):
        output = container.command.wait(status).output
        assert "Traceback" not in output
        assert secrets["QUEUE_PASSWORD"] not in output
