"""Runs a fetched page's scripts in a browser. Playwright is imported only once a page needs it."""

from crawler.fetch.rendering.habits import Habits
from crawler.fetch.rendering.middleware import NoBrowser, RenderMiddleware, render
from crawler.fetch.rendering.rendered import Rendered

__all__ = ["Habits", "NoBrowser", "RenderMiddleware", "Rendered", "render"]
