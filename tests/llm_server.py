"""A stand-in for an OpenAI-compatible server, on loopback."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", **message):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish_reason,
    }
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def failure(status, message, code=None, **headers):
    return status, {"error": {"message": message, "code": code}}, headers


def reply_to(messages):
    return f"Reply {hashlib.sha256(json.dumps(messages, sort_keys=True).encode()).hexdigest()[:8]}."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.changed:
            server.requests.append(request)
            server.seen.append((self.path, self.headers))
            server.busy += 1
            server.most_busy = max(server.most_busy, server.busy)
            server.changed.notify_all()
        status, body, *headers = server.answer(request) or completion(reply_to(request["messages"]))
        with server.changed:
            server.busy -= 1
        data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content_Type": "application/json", **dict(*headers)}.items():
                self.send_header(name.replace("_", "-"), value)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`answer` takes a request and gives status, body and headers, or None for a good reply."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = lambda request: None
        self.requests, self.seen = [], []
        self.busy = self.most_busy = 0
        self.changed, self.ended = threading.Condition(), threading.Event()

    def wait_for(self, count):
        with self.changed:
            assert self.changed.wait_for(lambda: len(self.requests) >= count, 60)

    def hang(self, request=None):
        self.ended.wait()


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.ended.set()
            server.shutdown()
