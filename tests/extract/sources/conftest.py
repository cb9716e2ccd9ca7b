import json
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest


class Internet:
    """One loopback server that stands in for every host. Its client connects to nothing else."""

    def __init__(self):
        self.endpoints = {}
        self.requests = 0
        internet = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, answer = internet.answer(self.headers["Host"], self.path)
                self.send_response(status)
                self.end_headers()
                self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

            def log_message(self, *arguments):
                pass

        self.server = HTTPServer(("127.0.0.1", 0), Handler)

    def answer(self, host, target):
        self.requests += 1
        path, _, query = target.partition("?")
        if host + path not in self.endpoints:
            return 404, ""
        try:
            return 200, self.endpoints[host + path](dict(parse_qsl(query)))
        except KeyError:
            return 400, ""

    def get(self, url):
        parts = urlsplit(url)
        connection = HTTPConnection(*self.server.server_address)
        connection.request("GET", f"{parts.path}?{parts.query}", headers={"Host": parts.netloc})
        with connection.getresponse() as response:
            return response.status, response.read().decode()


@pytest.fixture
def internet():
    internet = Internet()
    Thread(target=internet.server.serve_forever, args=(0.005,), daemon=True).start()
    yield internet
    internet.server.shutdown()
    internet.server.server_close()
