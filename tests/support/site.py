"""A site of a test's own making, on loopback."""

import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Asked:
    path: str
    headers: object
    arrived: float
    body: bytes = b""


def redirect(location, status=302, **headers):
    return Reply(
        "", status, {"Location": location, **{name.replace("_", "-"): headers[name] for name in headers}}
    )


class Site:
    """`pages` maps a path with its query, or "*", to HTML, a Reply, or a function from Asked to either."""

    def __init__(self, pages, host="127.0.0.1", tls=None, port=0):
        self.pages, self.requests = dict(pages), []
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            wbufsize = -1

            def do_GET(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
                reply = site._reply(Asked(self.path, self.headers, time.time(), sent))
                body = reply.body.encode() if isinstance(reply.body, str) else reply.body
                self.send_response(reply.status)
                usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
                for name, value in (usual | reply.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

            def handle_error(self, *_):
                """Clients are killed in mid-request."""

        self._server = Server((host, port), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        """What was asked for, less robots.txt."""
        return [asked.path for asked in self.requests if asked.path != "/robots.txt"]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _reply(self, asked):
        self.requests.append(asked)
        fallback = None if asked.path == "/robots.txt" else self.pages.get("*")
        reply = self.pages.get(asked.path, fallback) or Reply("Not found", 404)
        reply = reply(asked) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)


def product_page(name, price="10.00", extra=""):
    return f"""<html lang="en"><head><title>{name}</title><script type="application/ld+json">
    {{"@type": "Product", "name": "{name}", "offers": {{"price": "{price}", "priceCurrency": "EUR"}}}}
    </script></head><body><h1>{name}</h1><p class="price">€{price}</p>{extra}</body></html>"""


def listing_page(*links, next_url=None):
    cards = "".join(
        f'<li class="product"><a href="{link}"><img src="/{place}.png" alt="">'
        f'<h2>Kettle number {place}</h2></a><span class="price">€{place}.99</span></li>'
        for place, link in enumerate(links, 1)
    )
    pager = f'<a rel="next" href="{next_url}">Next</a>' if next_url else ""
    return f"""<html lang="en"><head><title>Search results</title></head>
    <body><main><h1>Search results</h1><ul class="products">{cards}</ul>{pager}</main></body></html>"""
