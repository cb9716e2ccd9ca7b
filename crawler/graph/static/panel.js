// Crawled text enters the document only as text nodes, never as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const byId = (id) => document.getElementById(id);
const dot = (kind) => element("span", { className: "dot", style: `color: ${COLOURS[kind]}` });

function pageList(view, nodes, choose, portion = 12) {
  const rows = nodes.slice(0, portion).map((node) => {
    const [name, address] = [view.name(node), view.address(node)];
    const words = element("span", { className: "name" }, name, name !== address && element("small", {}, address));
    return element("button", { className: "row", title: view.url[node], onclick: () => choose(node) }, dot(view.kind[node]), words);
  });
  const rest = nodes.slice(portion);
  const showMore = ({ target }) => {
    const more = pageList(view, rest, choose, 200);
    target.replaceWith(more);
    more.firstChild.focus();
  };
  const more = rest.length && element("button", { className: "row count", onclick: showMore }, `${rest.length.toLocaleString("en")} more`);
  return element("div", {}, ...rows, more);
}

function facts(view, node) {
  if (view.members[node]) return `${view.members[node].toLocaleString("en")} in this group`;
  const seconds = view.seconds[node];
  const time = seconds !== null && `${Math.round(seconds * 1000)} ms`;
  const all = [view.outcome[node], view.content_type[node], time, `depth ${view.depth[node]}`, `PageRank ${view.rank[node]} × the mean`];
  return all.filter(Boolean).join(" · ");
}

function showPanel(app) {
  const { view, state } = app;
  const node = state.chosen;
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  panel.hidden = node === null;
  if (node === null) return;
  const section = (id, heading, list) => element("section", { id }, element("h3", {}, heading), list);
  const linked = (id, heading, nodes) => section(id, `${heading} · ${nodes.length.toLocaleString("en")}`, pageList(view, nodes, (other) => app.visit(other), 6));
  const url = view.url[node];
  const members = view.places?.flatMap((place, page) => (place === node ? [page] : [])) ?? [];
  const focus = element("button", { id: "focus", onclick: () => app.toggleFocus() }, state.focus ? "Show all" : "Focus");
  panel.replaceChildren(
    element(
      "header",
      {},
      element("p", { className: "eyebrow" }, view.kind[node]),
      element("h2", {}, view.name(node)),
      /^https?:/.test(url) && element("a", { href: url, target: "_blank", rel: "noreferrer" }, url),
    ),
    element("small", {}, facts(view, node)),
    element("div", { className: "actions" }, focus, element("button", { onclick: () => app.choose(null) }, "Close")),
    section("way", "Shortest path from the start", pageList(view, view.pathTo(node), (step) => app.visit(step))),
    linked("links-in", "Links in", view.sources[node]),
    linked("links-out", "Links out", view.targets[node]),
  );
  if (members.length) panel.append(section("members", "Pages", pageList(app.viewOf("page"), members, (page) => app.visitPage(page))));
  panel.scrollTop = 0;
  if (hadFocus) focus.focus();
}

function showLegend(app) {
  const counts = {};
  for (const kind of app.view.kind) counts[kind] = (counts[kind] ?? 0) + 1;
  const rows = Object.keys(COLOURS).filter((kind) => counts[kind]).map((kind) => {
    const row = element(
      "button",
      { className: "row", value: kind, ariaPressed: String(!app.state.hiddenKinds.has(kind)) },
      dot(kind),
      element("span", { className: "name" }, kind[0].toUpperCase() + kind.slice(1)),
      element("span", { className: "count" }, counts[kind].toLocaleString("en")),
    );
    row.onclick = () => (row.ariaPressed = String(app.toggleKind(kind)));
    return row;
  });
  byId("legend").replaceChildren(...rows);
}
