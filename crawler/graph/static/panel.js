// The panel describes the chosen page or group, or lists the pages of one kind. The legend leads to those lists.

const FIRST_ROWS = 6;

const section = (id, heading, list) => element("section", { id }, element("h3", {}, heading), list);

const heading = (eyebrow, text, ...more) =>
  element("header", {}, element("p", { className: "eyebrow" }, eyebrow), element("h2", { tabIndex: -1, dir: "auto" }, text), ...more);

function facts(view, node) {
  const members = Object.entries(view.members[node] ?? {});
  if (members.length) return members.map(([kind, count]) => `${number(count)} ${kind}`).join(" · ");
  const seconds = view.seconds[node];
  const time = seconds !== null && `${Math.round(seconds * 1000)} ms`;
  const all = [view.outcome[node], view.content_type[node], time, `depth ${view.depth[node]}`, `PageRank ${view.rank[node]} × the mean`];
  return all.filter(Boolean).join(" · ");
}

const brokenLinksOn = (url, broken) =>
  broken.flatMap((page) => page.referrers.filter(([referrer]) => referrer === url).map(([, redirect]) => ({ page, redirect })));

function description(app, { view, node }) {
  const { pages, data } = app;
  const url = view.url[node];
  const members = view === pages ? [] : pages.nodes.filter((page) => view.places[page] === node);
  const inside = new Set(members.map((page) => pages.url[page]));
  const asBroken = !view.members[node] && data.broken.find((page) => page.url === url);
  const held = view.members[node] ? [] : brokenLinksOn(url, data.broken);
  const brokenInside = data.broken.filter((page) => inside.has(page.url));
  const linked = (id, name, nodes) => section(id, `${name} · ${number(nodes.length)}`, nodeList(app, view, nodes, FIRST_ROWS));
  return [
    heading(view.members[node] ? "group" : view.kind[node], view.name(node), /^https?:/.test(url) && element("a", { href: url, target: "_blank", rel: "noreferrer" }, readable(url))),
    element("small", {}, facts(view, node)),
    element(
      "div",
      { className: "actions" },
      element("button", { id: "focus", onclick: () => app.toggleFocus() }, app.scene.hasFocus ? "Show all" : "Focus"),
      element("button", { id: "close", onclick: () => app.go({ page: "", focus: "" }) }, "Close"),
    ),
    asBroken && section("to-mend", `Links to mend · ${number(asBroken.links)}`, referrerList(app, asBroken, FIRST_ROWS)),
    held.length && section("broken-here", "Broken links on this page", longList(held, (link) => brokenLinkRow(app, link), FIRST_ROWS)),
    brokenInside.length && section("broken", "Broken", brokenList(app, brokenInside, FIRST_ROWS / 2)),
    section("way", "Shortest path from the start", nodeList(app, view, view.pathTo(node), 2 * FIRST_ROWS)),
    linked("links-in", "Links in", view.sources[node]),
    linked("links-out", "Links out", view.targets[node]),
    members.length && section("members", `Pages · ${number(members.length)}`, nodeList(app, pages, members, 2 * FIRST_ROWS)),
  ];
}

function listing(app, kind) {
  const close = element("div", { className: "actions" }, element("button", { id: "close", onclick: () => app.go({ list: "" }) }, "Close"));
  if (kind !== "failed") return [heading("pages", capitalised(kind)), close, nodeList(app, app.pages, app.scene.listed, LATER_ROWS)];
  const list = section("broken", "Each with the pages that link to it", brokenList(app, app.data.broken, FIRST_ROWS));
  return [heading("failed", brokenInBrief(app.data)), close, list];
}

function brokenInBrief({ broken, unchecked }) {
  const links = broken.reduce((sum, page) => sum + page.links, 0);
  return broken.length ? `${counted(links, "broken link")} to ${counted(broken.length, "page")}` : `No broken links${unchecked ? " among those checked" : ""}`;
}

// For each topic, its elements and how far they were scrolled, so that Back returns the reader to their place.
const panelsSeen = new Map();

function showPanel(app) {
  const { subject, listed, hasFocus } = app.scene;
  const panel = byId("panel");
  const topic = subject ? `${subject.view === app.pages ? "page" : app.state.group} ${app.state.page}` : listed ? `list ${app.state.list}` : "";
  if (topic !== panel.dataset.topic) {
    const hadFocus = panel.contains(document.activeElement);
    panelsSeen.set(panel.dataset.topic, { children: [...panel.children], scrollTop: panel.scrollTop });
    const seen = panelsSeen.get(topic);
    const children = seen?.children ?? (subject ? description(app, subject) : listed ? listing(app, app.state.list) : []);
    panel.dataset.topic = topic;
    panel.hidden = !topic;
    panel.replaceChildren(...children.filter(Boolean));
    if (hadFocus) focusPanel();
    panel.scrollTop = seen?.scrollTop ?? 0;
  }
  if (subject) byId("focus").textContent = hasFocus ? "Show all" : "Focus";
}

const focusPanel = () => byId("panel").querySelector("h2")?.focus();

// It counts pages, however they are grouped.
function fillLegend(app) {
  const counts = {};
  for (const node of app.pages.nodes) for (const [kind, count] of Object.entries(app.pages.kinds(node))) counts[kind] = (counts[kind] ?? 0) + count;
  const entry = (kind) =>
    element(
      "div",
      {},
      element(
        "button",
        { className: "row", value: kind, title: "List them", onclick: () => app.list(kind) },
        dot(kind),
        element("span", { className: "name" }, capitalised(kind)),
        element("span", { className: "count" }, number(counts[kind])),
      ),
      element("input", { type: "checkbox", name: kind, ariaLabel: `Show ${kind}`, title: "Show them on the map", onchange: () => app.toggleKind(kind) }),
    );
  byId("legend").replaceChildren(...Object.keys(COLOURS).filter((kind) => counts[kind]).map(entry));
}
