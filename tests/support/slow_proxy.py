import socket
import threading
import time
from contextlib import contextmanager, suppress


@contextmanager
def slow_proxy(port, delay):
    """Gives a loopback port that leads to `port`, with whatever the client sends held back by `delay`."""

    def pump(source, target, pause):
        with suppress(OSError), source:
            while data := source.recv(2**20):
                time.sleep(pause)
                target.sendall(data)

    def serve(listener):
        with suppress(OSError):
            while True:
                client = listener.accept()[0]
                server = socket.create_connection(("127.0.0.1", port))
                for ends in ((client, server, delay), (server, client, 0)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    threading.Thread(target=pump, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=(listener,), daemon=True).start()
        yield listener.getsockname()[1]
