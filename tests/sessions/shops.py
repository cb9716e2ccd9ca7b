"""Shops whose pages depend on who asks."""

import secrets
import threading
from dataclasses import dataclass
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.site import Reply, listing_page, product_page, redirect

PASSWORD = "correct horse&battery"
TRADE, RETAIL = "7.00", "10.00"


def cookies_of(asked):
    return {name: morsel.value for name, morsel in SimpleCookie(asked.headers.get("Cookie", "")).items()}


def prices(cli):
    return sorted({f"{row['price']:.2f}" for row in cli.rows("products")})


@dataclass
class Asked:
    method: str
    path: str
    headers: object
    form: dict


class RawSite:
    """Unlike Site it reads forms, and ends a body by closing the connection, with no length."""

    def __init__(self, answer):
        self.requests = []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length") or 0)).decode()))
                site.requests.append(asked := Asked(self.command, self.path, self.headers, form))
                reply = Reply("", 404) if self.path == "/robots.txt" else answer(asked)
                reply = reply if isinstance(reply, Reply) else Reply(reply)
                self.send_response(reply.status)
                for name, value in ({"Content-Type": "text/html; charset=utf-8"} | reply.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.body.encode() if isinstance(reply.body, str) else reply.body)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

            def handle_error(self, *_):
                """Clients are killed in mid-request."""

        self._server = Server(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def asked_for(self, prefix):
        return [asked for asked in self.requests if asked.path.startswith(prefix)]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class TradeShop(RawSite):
    """A visitor who is not logged in is shown retail prices, with no other sign of it."""

    def __init__(self, products=20, lapses_at=()):
        self.password, self.logins, self.form_action = PASSWORD, 0, "/login"
        self.live, self.product_page = set(), product_page
        self._products, self._lapses_at, self._served = products, set(lapses_at), 0
        self.outage = None  # what it answers to everything meanwhile
        self._lock = threading.Lock()
        super().__init__(self._answer)

    def rules(self, extra=""):
        return f"""
            [shop."{self.host}".login]
            url = "/login"
            fields = {{ email = "buyer@firm.test", password = {{ env = "SHOP_PASSWORD" }} }}
            logged_in = "a[href='/logout']"
            {extra}"""

    def _answer(self, asked):
        with self._lock:
            if self.outage:
                return self.outage
            path, session = urlsplit(asked.path).path, cookies_of(asked).get("session")
            if path == "/login":
                return self._login(asked, session)
            if path.startswith("/p/"):
                self._served += 1
                if self._served in self._lapses_at:
                    self.live.clear()
            is_in = session in self.live
            menu = '<a href="/logout">Log out</a>' if is_in else '<a href="/login">Log in</a>'
            if path == "/price":
                return Reply(TRADE if is_in else RETAIL, headers={"Content-Type": "text/plain"})
            if path == "/search":
                page = listing_page(*(f"/p/{number}" for number in range(self._products)))
            elif path.startswith("/p/"):
                page = self.product_page(f"Kettle {path[3:]}", TRADE if is_in else RETAIL)
            else:
                page = "<html><body><h1>Your account</h1></body></html>"
            headers = {} if is_in else {"Set-Cookie": f"session={secrets.token_hex(8)}; Path=/"}
            return Reply(page.replace("</body>", f"<footer>{menu}</footer></body>"), headers=headers)

    def _login(self, asked, session):
        if asked.method == "POST":
            self.logins += 1
            if asked.form == {"token": session, "email": "buyer@firm.test", "password": self.password}:
                self.live.add(session := secrets.token_hex(8))
                return redirect("/account", Set_Cookie=f"session={session}; Path=/; HttpOnly")
        session = secrets.token_hex(8)
        fields = '<input name="email"><input type="password" name="password">'
        return Reply(
            f"""<html><body><form action="/register">{fields}<input name="phone"><input name="again"></form>
            <form method="post" action="{self.form_action}">
            <input type="hidden" name="token" value="{session}">{fields}
            <button>Log in</button></form></body></html>""",
            headers={"Set-Cookie": f"session={session}; Path=/"},
        )
