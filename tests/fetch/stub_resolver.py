"""An extension that answers every name lookup itself, so that a test can reach nothing but loopback."""

import socket

NAMES = {"shop.test": "127.0.0.1", "intranet.test": "127.0.0.2"}


class StubResolver:
    def __init__(self):
        real = socket.getaddrinfo

        def getaddrinfo(host, port, *args, **kwargs):
            found = real(NAMES.get(host, host), port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
            assert all(place[0].removeprefix("::ffff:").startswith("127.") for *_, place in found)
            return found

        socket.getaddrinfo = getaddrinfo
