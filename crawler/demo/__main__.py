"""`python -m crawler.demo` serves the demo shop until it is told to stop."""

import signal
import sys
from argparse import ArgumentParser
from pathlib import Path

from crawler.demo import DemoShop, add_arguments, from_arguments
from crawler.errors import CannotRun

_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def main() -> int:
    parser = ArgumentParser(prog="python -m crawler.demo", description="Serve the demo shop.")
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=0, metavar="N", help="port (default: a free one)")
    parser.add_argument("--request-log", type=Path, metavar="FILE", help="append requests as JSON lines")
    add_arguments(parser)
    given = parser.parse_args()

    # Blocked before the server's thread starts, so that only sigwait receives them.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        options = from_arguments(given)
        with DemoShop(
            options, host=given.host, port=given.port, log=False, log_file=given.request_log
        ) as shop:
            print(shop.search_url, flush=True)
            signal.sigwait(_STOP_SIGNALS)
    except CannotRun as error:
        print(error, file=sys.stderr)
        return error.exit_status
    return 0


if __name__ == "__main__":
    sys.exit(main())
