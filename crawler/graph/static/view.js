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

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function readable(url) {
  try {
    return decodeURI(url);
  } catch {
    return url;
  }
}

// The site's name with its separator, if most titles end in it.
function signature(titles) {
  const endings = titles.map((title) => title.match(/ [|·•—–»-] (?:(?! [|·•—–»-] ).)+$/)?.[0] ?? "").sort();
  const middle = endings[endings.length >> 1];
  return middle && endings.filter((ending) => ending === middle).length > Math.max(2, endings.length / 2) ? middle : null;
}

// The pages, or their groups. A node is a number, and each fact about nodes is an array.
class View {
  constructor(columns) {
    Object.assign(this, columns);
    this.nodes = this.url.map((_, node) => node);
    this.signature = signature(this.title.filter(Boolean));
    this.sources = this.nodes.map(() => []);
    this.children = this.nodes.map(() => 0);
    for (const node of this.nodes) {
      for (const target of this.targets[node]) if (target !== node) this.sources[target].push(node);
      if (this.parent[node] !== null) this.children[this.parent[node]] += 1;
    }
  }

  // Without its host, if that is the first page's.
  address(node) {
    const [home, url] = [this.url[0], this.url[node]].map((text) => text.replace(/^https?:\/\//, ""));
    const host = home.slice(0, home.indexOf("/"));
    return readable(url.startsWith(`${host}/`) && url !== `${host}/` ? url.slice(host.length) : url);
  }

  name(node) {
    const title = this.kind[node] === "failed" ? null : this.title[node];
    return (this.signature && title?.endsWith(this.signature) ? title.slice(0, -this.signature.length) : title) || this.address(node);
  }

  isLeaf(node) {
    return !this.children[node] && this.parent[node] !== null;
  }

  pathTo(node) {
    const path = [];
    for (let step = node; step !== null; step = this.parent[step]) path.push(step);
    return path.reverse();
  }

  neighbourhood(node) {
    return new Set([...this.pathTo(node), ...this.sources[node], ...this.targets[node]]);
  }

  // Every word must be in the title or the URL. An exact match comes first, then the most linked.
  find(query) {
    this.texts ??= this.nodes.map((node) => `${this.title[node] ?? ""} ${this.url[node]} ${readable(this.url[node])}`.toLowerCase());
    const wanted = query.trim().toLowerCase();
    const words = wanted.split(/\s+/);
    const isExact = (node) => [this.title[node], this.url[node], this.address(node)].some((text) => text?.toLowerCase() === wanted);
    return this.nodes
      .filter((node) => words.every((word) => this.texts[node].includes(word)))
      .map((node) => [node, isExact(node) ? this.nodes.length : this.sources[node].length])
      .sort((a, b) => b[1] - a[1])
      .map(([node]) => node);
  }

  // Links outside the tree of shortest ways, the shortest on the map first, and how many there are.
  crossLinks(most, room) {
    const length = (source, target) => Math.hypot(this.x[source] - this.x[target], this.y[source] - this.y[target]);
    const each = (visit) => {
      for (const source of this.nodes) {
        for (const target of this.targets[source]) if (target !== source && this.parent[target] !== source) visit(source, target);
      }
    };
    const lengths = [];
    each((source, target) => lengths.push(length(source, target)));
    const longest = Float64Array.from(lengths).sort().find((each, count) => count >= most || (room -= each) < 0) ?? Infinity;
    const links = [];
    each((source, target) => length(source, target) < longest && links.push([source, target]));
    return { links, total: lengths.length };
  }
}
