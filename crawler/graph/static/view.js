const COLOURS = {
  start: "#ffffff",
  ordinary: "#58b0ff",
  "single parent": "#3fe0bd",
  "dead end": "#b08cff",
  redirect: "#ff9de0",
  failed: "#ff4d5e",
  external: "#ffc24b",
  unvisited: "#6b7898",
};

// The pages, or their groups. A node is a number, and each fact about nodes is an array.
// `parent` is the step before a node on a shortest path, and `upper` is the node that it is drawn under.
class View {
  constructor(columns) {
    Object.assign(this, columns);
    this.nodes = this.url.map((_, node) => node);
    this.byId = new Map(this.nodes.map((node) => [this.id(node), node]));
    this.shortTitle = withoutSiteName(this.title);
    this.sources = this.nodes.map(() => []);
    this.lower = this.nodes.map(() => []);
    this.topDown = [];
    for (const node of this.nodes) {
      for (const target of this.targets[node]) this.sources[target].push(node);
      (this.lower[this.upper[node]] ?? this.topDown).push(node);
    }
    for (const node of this.topDown) for (const lower of this.lower[node]) this.topDown.push(lower);
    this.sectionSize = this.countBelow((node) => this.kind[node] !== "external");
  }

  // Names a node in the page's address. A folder and its index page have one URL.
  id(node) {
    return (this.members[node] ? "in:" : "") + this.url[node];
  }

  // How many pages of each kind a node stands for.
  kinds(node) {
    return this.members[node] ?? { [this.kind[node]]: 1 };
  }

  // For each node, how many of those drawn under it pass the test.
  countBelow(counts) {
    const below = this.nodes.map(() => 0);
    for (const node of this.topDown.toReversed()) if (this.upper[node] !== null) below[this.upper[node]] += below[node] + counts(node);
    return below;
  }

  // Without its host, if that is the first page's.
  shortUrl(url) {
    const [home, rest] = [this.url[0], url].map(withoutScheme);
    const host = home.slice(0, home.indexOf("/"));
    return readable(rest.startsWith(`${host}/`) && rest !== `${host}/` ? rest.slice(host.length) : rest);
  }

  name(node) {
    return (this.kind[node] !== "failed" && this.shortTitle[node]) || this.shortUrl(this.url[node]);
  }

  pathTo(node) {
    const path = [];
    for (let step = node; step !== null; step = this.parent[step]) path.push(step);
    return path.reverse();
  }

  neighbourhood(node) {
    return new Set([...this.pathTo(node), ...this.sources[node], ...this.targets[node]]);
  }

  // Links that the hierarchy does not show, the shortest on the map first, and how many there are.
  crossLinks(most, room) {
    const length = (source, target) => Math.hypot(this.x[source] - this.x[target], this.y[source] - this.y[target]);
    const isCross = (source, target) => target !== source && this.upper[target] !== source;
    const each = (visit) => {
      for (const source of this.nodes) for (const target of this.targets[source]) if (isCross(source, target)) visit(source, target);
    };
    const lengths = [];
    each((source, target) => lengths.push(length(source, target)));
    const longest = Float64Array.from(lengths).sort().find((each, count) => count >= most || (room -= each) < 0) ?? Infinity;
    const links = [];
    each((source, target) => length(source, target) < longest && links.push([source, target]));
    return { links, total: lengths.length };
  }
}
