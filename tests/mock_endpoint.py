"""An endpoint on this machine that answers as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def chunk(text, finish="stop"):
    return f"data: {json.dumps({'choices': [{'text': text, 'finish_reason': finish}]})}\n\n"


def chat_chunk(text):
    return f"data: {json.dumps({'choices': [{'delta': {'content': text}}]})}\n\n"


def politely(prompt):
    return [chunk(" Work out the answer."), "data: [DONE]\n\n"]


@contextmanager
def endpoint(answer=politely):
    """Give the options that use it, and the prompts. An answer is a status or pieces of a body."""
    prompts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            messages = (message["content"] for message in body.get("messages", ()))
            prompts.append(body.get("prompt") or "\n".join(messages))
            reply = answer(prompts[-1])
            with suppress(ConnectionError):
                self.send_response(reply if isinstance(reply, int) else 200)
                self.send_header("Retry-After-Ms", "10")
                self.end_headers()
                for piece in () if isinstance(reply, int) else reply:
                    self.wfile.write(piece.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield (
                ["--endpoint", f"http://127.0.0.1:{server.server_port}/v1", "--model", "m"],
                prompts,
            )
        finally:
            server.shutdown()
