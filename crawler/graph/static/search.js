// The search box lists and lights what matches. Enter takes the first, and arrow keys walk the list.

const FIRST_RESULTS = 8;

// Every word must be in the title or the URL. The better the title matches, the earlier; then the most linked.
function findPages(view, query) {
  view.searched ??= view.nodes.map((node) => {
    const url = withoutScheme(view.url[node]);
    const names = [view.name(node), view.title[node] ?? "", url, readable(url), view.shortUrl(view.url[node])].map(folded);
    return { names, all: names.join(" ") };
  });
  // A stored URL has no fragment. "C# guide" is no URL.
  const wanted = withoutScheme(folded(query.trim())).replace(/^([^\s#]*[/.][^\s#]*)#\S*$/, "$1");
  const words = wanted.split(" ");
  const merits = (node) => {
    const { names } = view.searched[node];
    const isInName = words.every((word) => names[0].includes(word));
    return [names.includes(wanted), names[0].startsWith(`${wanted} `), view.kind[node] !== "external", isInName, view.sources[node].length];
  };
  return view.nodes
    .filter((node) => words.every((word) => view.searched[node].all.includes(word)))
    .map((node) => ({ node, merits: merits(node) }))
    .sort((a, b) => a.merits.reduce((order, merit, at) => order || b.merits[at] - merit, 0))
    .map(({ node }) => node);
}

function wireSearch(app) {
  const [box, results] = [byId("search"), byId("results")];
  // A search is one step in the history, however many keys it took.
  box.oninput = () => app.go({ q: box.value, page: "", focus: "", list: "", camera: "" }, { replace: Boolean(app.state.q) });
  box.parentNode.onkeydown = (event) => {
    const stops = [box, ...results.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === box) stops[1]?.click();
    else return;
    event.preventDefault();
  };
}

function showSearch(app) {
  const { hits } = app.scene;
  if (byId("search").value !== app.state.q) byId("search").value = app.state.q;
  byId("results").replaceChildren(...(hits ? [element("small", {}, `${number(hits.length)} found`), nodeList(app, app.pages, hits, FIRST_RESULTS)] : []));
}
