"""scrapyd-deploy builds its egg by running this file. The project itself is described in pyproject.toml."""

from setuptools import setup

setup()
