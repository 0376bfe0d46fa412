"""The command, on a real package and a real model."""

import os
import secrets
import subprocess
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import sync_playwright

from docshift.cache import cache_folder
from shift_harness.corpus.packages import load_packages, manifest
from shift_harness.runs.log import Run
from support import (
    HARNESS,
    SMALL_MODEL,
    records,
    require,
    run_harness,
    stop_model_process,
    wait_until,
)


@pytest.fixture(scope="module")
def packages():
    return cache_folder("corpus")


@pytest.fixture(scope="module")
def command():
    package = [each for each in manifest() if each.name == "commander"]
    (root,) = load_packages(package, lambda *_: None).roots.values()
    options = f"eval --granularity repo --threshold 18 --samples 2 --json --model {SMALL_MODEL}"
    methods = "icl-domain,icl-retrieved,copy-nearest,docshift"
    return [*options.split(), "--corpus", str(root), "--method", methods, "--training", "16"]


@contextmanager
def started(command, folder):
    """Run until the first samples are logged."""
    with subprocess.Popen([HARNESS, *command, "--out", folder], stdout=subprocess.PIPE) as process:
        try:
            wait_until(lambda: process.poll() is not None or Run(folder).samples(), 180)
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def finished(command, tmp_path_factory):
    """A run that was killed, and taken up again."""
    folder = tmp_path_factory.mktemp("run")
    with started(command, folder):
        pass
    assert 0 < len(Run(folder).samples()) < 16
    done = run_harness(*command, "--out", folder)
    assert done.returncode == 0, done.stderr
    return folder, records(done.stdout)


def test_a_killed_run_ends_whole_and_is_rescored_without_a_model(finished):
    folder, rows = finished
    assert len((folder / "samples.jsonl").read_text().splitlines()) == 16
    assert [row["task"] for row in rows] == ["summarize"] * 4 + ["generate"] * 4
    assert all(row["scores"]["chrf"] > 10 for row in rows[:4])
    assert all(row["scores"]["codebleu"] > 0 for row in rows[4:7])
    assert all(SMALL_MODEL in row["signature"] for row in rows)
    again = run_harness("report", folder, "--json", HF_HUB_CACHE=os.devnull, HF_HUB_OFFLINE="1")
    assert records(again.stdout) == rows


def test_the_page_stands_alone_in_chromium(finished):
    folder, requests = finished[0], []
    sample = next(each for each in Run(folder).samples() if each.task == "summarize")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=require("chromium"))
        page = browser.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "report.html").as_uri())
        assert page.locator("svg rect").count() == 8
        entry = page.locator(".function", has_text=sample.name).first
        entry.locator("summary").first.click()
        assert sample.reference in entry.inner_text()
        browser.close()
    assert len(requests) == 1


def test_two_ray_nodes_give_the_same_samples_though_a_worker_is_killed(
    command, finished, packages, tmp_path, own_process, monkeypatch
):
    (own_process / "corpus").symlink_to(packages)  # No answer is cached, but the packages are.
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())  # Or Ray stores one in the home.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # which keeps it on loopback
    from ray.cluster_utils import Cluster

    def busy_worker():
        everything = psutil.Process().children(recursive=True)
        return next((each for each in everything if each.name().startswith("ray::_listed")), None)

    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 10**8}
    cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    try:
        cluster.add_node(**node)
        with started([*command, "--ray", cluster.address], tmp_path) as process:
            wait_until(busy_worker).kill()
            assert len(Run(tmp_path).samples()) < 16
            assert process.wait(300) == 0
            assert records(process.stdout.read().decode()) == finished[1]
    finally:
        stop_model_process()
        cluster.shutdown()
    ours, theirs = ({s.id: s for s in Run(each).samples()} for each in (tmp_path, finished[0]))
    assert ours == theirs
