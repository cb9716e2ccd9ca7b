"""Where alerts go in tests: a webhook and an SMTP server, on loopback."""

import json
import socket
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer

from aiosmtpd.controller import Controller

SECRET = "s3cr3t-t0ken"


class Webhook:
    def __init__(self):
        self.status, self.received = 200, []
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if hook.status == 200:
                    hook.received.append(body)
                self.send_response(hook.status)
                self.end_headers()
                self.wfile.write(self.path.encode())  # as some services quote the request

            def log_message(self, *_):
                pass

        self._server = HTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"json://{self.host}/hooks/{SECRET}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Mailbox:
    def __init__(self):
        self.received = []
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self._server = Controller(self, hostname="127.0.0.1", port=port, server_hostname="localhost")
        self._server.start()
        self.url = f"mailto://127.0.0.1:{port}?from=watch@shop.example&to=buyer@shop.example"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def close(self):
        self._server.stop()
