"""sigma.js and graphology, taken from the webpack chunks that the ipysigma package ships."""

from importlib.metadata import PackageNotFoundError, distribution

from crawler.errors import CannotRun

_CHUNKS = ("events_events_js", "sigma_index_js", "graphology_dist")
_CREDIT = """Drawn by sigma.js (https://www.sigmajs.org) and graphology (https://graphology.github.io),
both under the MIT licence, as bundled by ipysigma, whose licence follows."""


def library_script() -> str:
    """The libraries' code, which static/modules.js loads. Importing ipysigma would load IPython."""
    try:
        package = distribution("ipysigma")
    except PackageNotFoundError:
        raise CannotRun("the map's picture needs ipysigma: pip install '.[map]'") from None
    files = package.files or []
    bundle = [file for file in files if file.match("ipysigma/labextension/static/vendors-*.js")]
    chunks = [
        next(file for file in bundle if file.name.startswith(f"vendors-node_modules_{chunk}")).read_text()
        for chunk in _CHUNKS
    ]
    licence = next(file for file in files if file.name == "LICENSE.txt").read_text()
    code = (chunk.partition("//# sourceMappingURL=")[0] for chunk in chunks)
    return "\n".join([f"/*! {_CREDIT}\n\n{licence}*/", *code])
