import ast
import json
import socket
import subprocess
import threading
import urllib.request
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from docshift.errors import ModelError
from docshift.models.endpoint import Endpoint
from docshift.models.interface import Slot
from shift_harness.bench.gguf_export import export
from support import make_tree, require, run_docshift, wait_until


@pytest.fixture(scope="module")
def llama_server(small_model, tmp_path_factory):
    program, model = require("llama-server"), tmp_path_factory.mktemp("gguf") / "small.gguf"
    export(small_model, model)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [program, "-m", model, "--host", "127.0.0.1", "--port", str(port), "-c", "4096"]

    def healthy():
        assert server.poll() is None
        with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
            return True

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(healthy)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def test_llama_server_fills_slots(llama_server):
    prefix = "Country: France. Capital: Paris\nCountry: Spain. Capital: Madrid\n"
    slots = [Slot(f"Country: {name}. Capital:", 8) for name in ("Italy", "Japan")]
    assert Endpoint(llama_server, "").fill(prefix, slots, lambda: None) == [" Rome\n", " Tokyo\n"]


def test_write_through_llama_server(llama_server, tmp_path):
    root = make_tree(
        tmp_path, {"shapes.py": "def circle_area(radius):\n    return 3.14 * radius**2\n"}
    )
    result = run_docshift("write", root, "--endpoint", llama_server, DOCSHIFT_MODEL="")
    assert result.returncode == 0, result.stderr
    doc = ast.get_docstring(ast.parse((root / "shapes.py").read_text()).body[0])
    assert "area" in doc.splitlines()[0]
    assert "radius:" in doc


@pytest.fixture
def chat_only():
    """An endpoint that has chat and nothing else, and wants the key `right`."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(str(self.headers))
            self.rfile.read(int(self.headers["Content-Length"]))
            if self.headers["Authorization"] != "Bearer right":
                return self.send_error(401, explain=self.headers["Authorization"])
            if not self.path.endswith("/chat/completions"):
                return self.send_error(404)
            self.send_response(200)
            self.end_headers()
            choice = {"delta": {"content": "Returns: The sum."}, "finish_reason": "stop"}
            self.wfile.write(
                f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n".encode()
            )

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", seen
        server.shutdown()


def test_chat_is_used_where_there_is_no_plain_completion(chat_only, monkeypatch):
    monkeypatch.setenv("DOCSHIFT_API_KEY", "right")
    assert Endpoint(chat_only[0], "m").fill("", [Slot("Returns:", 8)], lambda: None) == [
        " The sum.\n"
    ]


def test_keys_go_nowhere_they_should_not(chat_only, monkeypatch):
    url, seen = chat_only
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-openai-only")
    monkeypatch.setenv("DOCSHIFT_API_KEY", "wrong-secret")
    with pytest.raises(ModelError, match="answered 401") as caught:
        Endpoint(url, "m").fill("", [Slot("Returns:", 8)], lambda: None)
    assert "wrong-secret" not in str(caught.value)
    assert "for-openai-only" not in seen[0]
