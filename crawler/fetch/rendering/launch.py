"""Starts a Chromium that has no network of its own. See interceptor.py for how its pages are served."""

import logging
import os
import shutil

from playwright.async_api import Browser, Error
from scrapy_playwright.provider import PlaywrightBrowserProvider

from crawler.fetch.rendering.rendered import NoBrowser

logger = logging.getLogger(__name__)

NO_BROWSER = (
    "the page needs a browser, and there is none:"
    " install Chromium (`apt install chromium`, or `playwright install chromium`)"
)

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_SWITCHES = (
    # No name resolves, nor any address written out. That also stops what cannot be intercepted:
    # WebSockets, preconnects and the browser's own services.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    # WebRTC would send UDP without asking the resolver. Chromium and its headless shell each have a switch.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--blink-settings=imagesEnabled=false",
    "--js-flags=--max-old-space-size=1024",
    "--disable-gpu",
)


class SealedChromium(PlaywrightBrowserProvider):  # type: ignore[misc]
    # Chromium's sandbox refuses to run as root, and many containers cannot give it what it needs.
    _may_have_sandbox = os.geteuid() != 0

    async def launch_browser(self) -> Browser:
        if self._may_have_sandbox:
            try:
                return await self._launch(sandbox=True)
            except NoBrowser as error:
                if str(error) == NO_BROWSER:
                    raise
                SealedChromium._may_have_sandbox = False
                logger.warning("Chromium does not start with its sandbox here, so it runs without")
        return await self._launch(sandbox=False)

    async def _launch(self, *, sandbox: bool) -> Browser:
        assert self.browser_type
        own = self.config.launch_options
        options = {
            "executable_path": next(filter(None, map(shutil.which, _PROGRAMS)), None),
            "chromium_sandbox": sandbox,
            "handle_sigint": False,  # Ctrl-C is the worker's to handle
            **own,
            "args": [*own.get("args", ()), *_SWITCHES],
        }
        try:
            browser: Browser = await self.browser_type.launch(**options)
        except Error as error:
            if "executable doesn't exist" in error.message.lower():
                raise NoBrowser(NO_BROWSER) from None
            raise NoBrowser(f"the browser does not start: {error.message.splitlines()[0]}") from None
        return browser
