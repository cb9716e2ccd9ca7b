"""What people ask of a link map, in lines of text."""

from collections.abc import Iterator
from heapq import nlargest

from crawler.graph.broken import broken_pages
from crawler.graph.model import Node
from crawler.wording import counted

_TOP = 5


def answers(nodes: list[Node], most: int | None) -> Iterator[str]:
    """`most` bounds each list of faults; None lists them all."""
    pages = [node for node in nodes if node.was_tried]
    links = counted(sum(len(node.targets) for node in nodes), "link")
    unfetched = counted(len(nodes) - len(pages), "more page")
    yield f"{counted(len(pages), 'page')} and {links}; {unfetched} linked to, but not fetched"
    yield from _broken(nodes, most)
    yield from _redirects(nodes, most)
    yield "Most linked:"
    for node in _most_linked(pages):
        yield f"  {len(node.sources):>7,}  {node.url}"
    yield "Deepest, in clicks from the start:"
    for node in _deepest(pages):
        yield f"  {node.depth:>7,}  {node.url}"


def as_json(nodes: list[Node]) -> dict[str, object]:
    """The same answers for a program, with every broken link and redirect."""
    pages = [node for node in nodes if node.was_tried]
    return {
        "pages": len(pages),
        "links": sum(len(node.targets) for node in nodes),
        "not_fetched": len(nodes) - len(pages),
        "broken": [
            _page(node) | {"linked_from": [each.page.url for each in referrers]}
            for node, referrers in broken_pages(nodes).items()
        ],
        "redirects": [list(map(_page, chain)) for chain in _chains(nodes)],
        "most_linked": [{"url": node.url, "links": len(node.sources)} for node in _most_linked(pages)],
        "deepest": [{"url": node.url, "depth": node.depth} for node in _deepest(pages)],
    }


def _page(node: Node) -> dict[str, object]:
    return {"url": node.url, "status": node.status, "error": node.error}


def _most_linked(pages: list[Node]) -> list[Node]:
    return nlargest(_TOP, pages, key=lambda node: len(node.sources))


def _deepest(pages: list[Node]) -> list[Node]:
    return nlargest(_TOP, pages, key=lambda node: node.depth)


def _broken(nodes: list[Node], most: int | None) -> Iterator[str]:
    broken = list(broken_pages(nodes).items())
    links = counted(sum(len(referrers) for _, referrers in broken), "link")
    if broken:
        yield f"Broken: {links} to {counted(len(broken), 'page')}"
    else:
        yield "Broken: none" + ("" if all(node.was_tried for node in nodes) else " among those fetched")
    for node, referrers in broken[:most]:
        yield f"  {node.url} ({node.outcome})"
        shown = referrers[: most and _TOP]
        for page, redirect in shown:
            yield f"    on {page.url}" + (f", as {redirect.url}" if redirect else "")
        yield from _rest(len(referrers) - len(shown), "    ")
    yield from _rest(len(broken) - len(broken[:most]), "  ")


def _chains(nodes: list[Node]) -> list[list[Node]]:
    """The chains of redirects, the longest first."""
    chains, told = [], set()
    redirects = (node for node in nodes if node.is_redirect)
    # First those that no redirect leads to; what is left over then is in a loop.
    for node in sorted(redirects, key=lambda node: any(nodes[source].is_redirect for source in node.sources)):
        if node not in told:
            chains.append(chain := _chain(nodes, node))
            told.update(chain)
    return sorted(chains, key=len, reverse=True)


def _redirects(nodes: list[Node], most: int | None) -> Iterator[str]:
    chains = _chains(nodes)
    yield f"Redirects: {counted(len(chains), 'chain')}" if chains else "Redirects: none"
    for *hops, last in chains[:most]:
        end = "a loop" if last in hops else last.outcome
        yield "  " + "".join(f"{hop.url} -{hop.status}-> " for hop in hops) + f"{last.url} ({end})"
    yield from _rest(len(chains) - len(chains[:most]), "  ")


def _chain(nodes: list[Node], first: Node) -> list[Node]:
    chain = [first]
    while chain[-1].is_redirect and chain[-1].targets and chain[-1] not in chain[:-1]:
        chain.append(nodes[chain[-1].targets[0]])
    return chain


def _rest(count: int, indent: str) -> Iterator[str]:
    if count:
        yield f"{indent}and {count:,} more; --all lists them"
