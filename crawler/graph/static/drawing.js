const MOST_CROSS_LINKS = 8000;
const MOST_CROSSINGS = 250; // their length in all, in widths of the map: it is what costs time without a GPU
const MOST_LIT_LINKS = 1500;
const BRANCH_COLOURS = ["#4f9dff", "#9d7bff", "#2fd3c0", "#ff7eb6", "#ffb45c", "#6fd96f", "#52c7ff"];
const [WAY, LINK_IN, LINK_OUT] = ["#ffffff", "#3fe0bd", "#ffc24b"];

// sigma blends as if colours were already multiplied by their opacity.
function faded(colour, opacity) {
  const [red, green, blue] = [1, 3, 5].map((at) => Math.round(parseInt(colour.slice(at, at + 2), 16) * opacity));
  return `rgba(${red}, ${green}, ${blue}, ${opacity.toFixed(3)})`;
}

// One view on the screen. `state` says what is shown and chosen; see app.js.
class Drawing {
  constructor(container, view, state) {
    Object.assign(this, { view, state, graph: new Graph(), lit: new Map(), borrowed: [], near: null });
    const span = (values) => values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
    this.span = Math.max(span(view.x), span(view.y), 1);
    this.pixels = Math.min(container.clientWidth, container.clientHeight) / this.span;
    this.linkWidth = Math.min(3.2, 0.4 + this.pixels / 3.5);
    this.fill();
    const labels = new Labels();
    this.sigma = new Sigma(this.graph, container, {
      allowInvalidContainer: true,
      defaultEdgeType: "arrow",
      hideEdgesOnMove: this.graph.size > 15000,
      labelFont: getComputedStyle(container).fontFamily,
      labelRenderer: (...offer) => labels.offer(...offer),
      hoverRenderer: drawHover,
      labelGridCellSize: view.nodes.length > 300 ? 60 : 25,
      labelRenderedSizeThreshold: view.nodes.length > 300 ? 4 : 0,
      stagePadding: view.nodes.length > 300 ? 30 : 130,
      minCameraRatio: Math.min(0.2, 20 / this.span),
      maxCameraRatio: 3,
      zoomToSizeRatioFunction: (ratio) => ratio ** 0.62,
      nodeReducer: (key) => this.node(+key),
      edgeReducer: (key, link) => this.link(key, link),
    });
    labels.draw();
    this.sigma.on("afterRender", () => labels.draw());
    this.camera = this.sigma.getCamera();
  }

  fill() {
    const { view, graph } = this;
    for (const node of view.nodes) graph.addNode(node, { x: view.x[node], y: view.y[node] });
    if (this.state.crossLinks) this.addCrossLinks();
    const hues = new Map();
    for (const node of [...view.nodes].sort((a, b) => view.depth[a] - view.depth[b])) {
      const parent = view.parent[node];
      if (parent === null) continue;
      const inherits = view.depth[parent] > 0 && hues.has(parent);
      hues.set(node, inherits ? hues.get(parent) : BRANCH_COLOURS[hues.size % BRANCH_COLOURS.length]);
      const siblings = view.children[parent];
      const opacity = Math.max(0.1, view.isLeaf(node) ? 0.55 / Math.cbrt(siblings) : Math.min(0.75, 2.6 / Math.sqrt(siblings)));
      this.add(parent, node, { color: faded(hues.get(node), opacity), size: this.linkWidth });
    }
  }

  addCrossLinks() {
    const { links, total } = this.view.crossLinks(MOST_CROSS_LINKS, MOST_CROSSINGS * this.span);
    this.leftOut = total - links.length;
    const color = faded("#7f9bd6", 0.3 * Math.min(1, 14 / Math.sqrt(links.length + 1)));
    for (const [source, target] of links) this.add(source, target, { color, size: this.linkWidth * 0.7, cross: true });
  }

  add(source, target, look) {
    return this.graph.addEdgeWithKey(`${source}>${target}`, source, target, { source, target, ...look });
  }

  node(node) {
    const { view, state, near } = this;
    const radius = view.radius[state.sizing][node];
    const isHub = !view.isLeaf(node);
    const least = view.kind[node] === "start" ? 8 : isHub ? Math.max(radius * 1.25, Math.log2(view.children[node]) * Math.min(0.65, this.pixels / 1.4)) : view.kind[node] === "failed" ? 2.2 : 1;
    const size = Math.max(least, radius * Math.min(this.pixels, 6));
    const isDim = near && !near.has(node);
    const colour = COLOURS[view.kind[node]];
    const name = view.name(node);
    return {
      x: view.x[node],
      y: view.y[node],
      size,
      name,
      children: view.children[node],
      color: isDim ? faded(colour, 0.2) : colour,
      label: isDim ? null : name,
      forceLabel: this.way ? this.way.has(node) : node === 0 && !isDim,
      highlighted: node === state.chosen,
      hidden: !state.isShown(node),
    };
  }

  link(key, link) {
    if (this.lit.has(key)) return this.lit.get(key);
    const hidden = link.cross && (!this.state.crossLinks || Boolean(this.near));
    return { size: link.size, color: this.near ? "rgba(9, 12, 20, 0.06)" : link.color, hidden };
  }

  // Lights the chosen page's links and the way to it, or what a search has found.
  update() {
    const { view, graph, lit } = this;
    const { chosen, found } = this.state;
    for (const key of this.borrowed.splice(0)) graph.dropEdge(key);
    lit.clear();
    if (this.state.crossLinks && this.leftOut === undefined) this.addCrossLinks();
    this.way = chosen === null ? null : new Set(view.pathTo(chosen));
    this.near = chosen === null ? found : view.neighbourhood(chosen);
    const light = (source, target, color, size) => {
      if (source === target) return;
      if (!graph.hasEdge(source, target)) this.borrowed.push(this.add(source, target, {}));
      lit.set(`${source}>${target}`, { color, size: size * this.linkWidth });
    };
    if (chosen !== null) {
      const [sources, targets] = [view.sources[chosen], view.targets[chosen]].map((nodes) => nodes.slice(0, MOST_LIT_LINKS));
      const opacity = (nodes) => Math.max(0.08, Math.min(0.7, 3 / Math.sqrt(nodes.length)));
      for (const source of sources) light(source, chosen, faded(LINK_IN, opacity(sources)), 1);
      for (const target of targets) light(chosen, target, faded(LINK_OUT, opacity(targets)), 1);
      for (const step of this.way) if (view.parent[step] !== null) light(view.parent[step], step, WAY, 1.5);
    }
    this.sigma.scheduleRefresh();
  }

  move(state) {
    const isCalm = matchMedia("(prefers-reduced-motion)").matches;
    if (isCalm) this.camera.setState(state);
    else this.camera.animate(state, { duration: 300 });
  }

  // `covered` is how many pixels on the right are behind the panel.
  frame(nodes, covered) {
    const places = [...nodes].map((node) => this.sigma.getNodeDisplayData(node));
    const [[left, right], [bottom, top]] = ["x", "y"].map((axis) =>
      [Math.min, Math.max].map((pick) => places.reduce((end, place) => pick(end, place[axis]), places[0][axis])),
    );
    const { width, height } = this.sigma.getDimensions();
    const [origin, corner] = [0, 1].map((at) => this.sigma.framedGraphToViewport({ x: at, y: at }));
    const unit = Math.hypot(corner.x - origin.x, corner.y - origin.y) * Math.SQRT1_2 * this.camera.ratio;
    const fit = 1.25 * unit * Math.max((right - left) / (width - covered), (top - bottom) / height);
    const ratio = Math.max(fit, Math.min(1, 120 / this.span));
    this.move({ x: (left + right) / 2 + (covered / 2 / unit) * ratio, y: (bottom + top) / 2, ratio });
  }

  zoom(factor) {
    this.move({ ratio: this.camera.getBoundedRatio(this.camera.ratio / factor) });
  }

  pan(right, up) {
    const { x, y, ratio } = this.camera;
    this.move({ x: x + right * ratio * 0.2, y: y + up * ratio * 0.2 });
  }
}
