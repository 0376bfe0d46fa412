"""Downloads, from a hub on loopback that records its requests, and once from the real one."""

import asyncio
import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants, snapshot_download

from docshift.cli.output import Output
from docshift.errors import Cancelled, ModelError
from docshift.lsp.job import Job
from docshift.lsp.server import create_server
from docshift.models.choice import CPU_MODEL, ENCODER, LIGHT_MODEL, REVISIONS
from docshift.models.download import locate, never_download, no_progress

NAME, COMMIT = "acme/model", "c0" * 20
SHARDS = {"model-1.safetensors": b"1" * 3000, "model-2.safetensors": b"2" * 2000}
OTHERS = {"config.json": b"{}", "pytorch_model.bin": b"3" * 700, "onnx/config.json": b"[]"}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        path, files = self.path.partition("?")[0], self.server.files
        self.server.requests.append((self.command, path))
        if "/tree/" in path:
            listed = [{"path": name, "size": len(data)} for name, data in files.items()]
            body = json.dumps([{"type": "file", "oid": "0", **each} for each in listed]).encode()
        elif path.startswith("/api/"):
            body = json.dumps({"id": NAME, "sha": COMMIT}).encode()
        else:
            body = files[path.split("/", 5)[5]]
        self.send_response(200)
        self.send_header("X-Repo-Commit", self.server.commit)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests, server.commit = SHARDS | OTHERS, [], COMMIT
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "ENDPOINT", url)
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetched(hub):
    gets = [path for method, path in hub.requests if method == "GET" and "/resolve/" in path]
    return sorted(Path(path).name for path in gets)


def test_files_are_listed_once_and_only_the_best_format_is_fetched(hub, capfd):
    reports = []
    folder = locate(NAME, lambda _, done, total: reports.append((done, total)))
    assert fetched(hub) == sorted(os.listdir(folder)) == ["config.json", *SHARDS]
    assert sum("/tree/" in path for _, path in hub.requests) == 1
    assert reports == sorted(reports) and (3000, 5000) in reports and reports[-1] == (5000, 5000)
    assert "it/s" not in capfd.readouterr().err


def test_pytorch_weights_are_fetched_where_there_are_no_others(hub):
    hub.files = OTHERS
    locate(NAME, no_progress)
    assert fetched(hub) == ["config.json", "pytorch_model.bin"]


def test_a_repository_without_weights_is_an_error(hub):
    hub.files = {"config.json": b"{}"}
    with pytest.raises(ModelError, match="holds no model weights"):
        locate(NAME, no_progress)


def test_an_interrupted_download_is_not_used_and_keeps_its_whole_files(hub):
    def stop_in_second_shard(_, done, total):
        if done > 3000:
            raise Cancelled

    for progress in (stop_in_second_shard, never_download):
        with pytest.raises(Cancelled):
            locate(NAME, progress)
    hub.requests.clear()
    folder = locate(NAME, no_progress)
    assert fetched(hub) == ["model-2.safetensors"]
    assert {name: (folder / name).read_bytes() for name in SHARDS} == SHARDS


@pytest.mark.parametrize("weights", ["model*.safetensors", "pytorch_model.bin"])
def test_a_model_that_another_program_cached_needs_no_request(hub, weights):
    folder = snapshot_download(NAME, allow_patterns=["config.json", weights])
    hub.requests.clear()
    assert locate(NAME, never_download) == Path(folder)
    assert hub.requests == []


def test_the_default_model_is_pinned_and_then_found_without_a_request(hub):
    exports = ["onnx/model.onnx", "onnx/model_quantized.onnx", "runs/first/events.json"]
    hub.files, hub.commit = hub.files | dict.fromkeys(exports, b"4"), REVISIONS[CPU_MODEL]
    folder = locate(CPU_MODEL, no_progress)
    assert fetched(hub) == sorted(os.listdir(folder)) == ["config.json", *SHARDS]
    assert all(hub.commit in path for _, path in hub.requests)
    hub.requests.clear()
    assert (locate(CPU_MODEL, never_download), hub.requests) == (folder, [])


def test_the_command_line_gives_the_real_size_before_any_weights(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    output = Output()

    def stop_once_sized(name, done, total):
        output.downloading(name, done, total)
        if total:
            raise Cancelled

    with pytest.raises(Cancelled):
        locate(CPU_MODEL, stop_once_sized)
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{CPU_MODEL} (3.4 GB)" in line and LIGHT_MODEL in line
    assert list(tmp_path.glob(f"*/snapshots/{REVISIONS[CPU_MODEL]}/config.json"))
    assert sum(file.stat().st_size for file in tmp_path.glob("*/blobs/*")) < 10**7


async def test_the_editor_gives_the_size_at_once_and_a_message_for_a_large_model(monkeypatch):
    server, messages, reports = create_server(), [], []
    monkeypatch.setattr(server, "window_show_message", lambda shown: messages.append(shown.message))
    job = Job(server, "")
    job.report = reports.append
    for name, size in ((ENCODER, 23 * 10**6), (LIGHT_MODEL, 724 * 10**6)):
        for done, total in ((0, 0), (0, size), (1, size)):
            job.downloading(name, done, total)
    await asyncio.sleep(0)
    assert messages == [
        f"Docshift: Downloading {LIGHT_MODEL} (724 MB). After this it works offline."
    ]
    assert f"downloading {ENCODER}, 0 of 23 MB" in reports


def test_the_first_download_reports_its_progress(tmp_path):
    script = "from docshift.models.download import locate; import sys; locate(sys.argv[1], print)"
    environment = {**os.environ, "HF_HUB_CACHE": str(tmp_path)}
    outputs = [
        subprocess.check_output([sys.executable, "-c", script, ENCODER], env=environment, text=True)
        for _ in range(2)
    ]
    done = [int(line.split()[1]) for line in outputs[0].splitlines()]
    assert len(set(done)) > 2
    assert max(done) > 20_000_000
    assert outputs[1] == ""


def test_a_timeout_of_years_is_no_error(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    assert (locate(NAME, no_progress) / "config.json").exists()
