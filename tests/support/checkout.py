import shutil

from tests.support.cli import ROOT

_FOLDERS = ("crawler", "settings_profiles")
_FILES = (".gitignore", "README.md", "pyproject.toml", "requirements.txt", "run", "scrapy.cfg", "setup.py")


def copy_checkout(folder):
    """What a user needs of a clone, for tests that build in it or set it up."""
    for name in _FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ROOT.iterdir():
        if file.name in _FILES:
            shutil.copy(file, folder)
    return folder
