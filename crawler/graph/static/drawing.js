const MOST_CROSS_LINKS = 8000;
const MOST_CROSSINGS = 250; // their length in all, in widths of the map: it is what costs time without a GPU
const MOST_LIT_LINKS = 1500;
const MOST_MOVING_LINKS = 15000; // beyond this, links are hidden while the map moves
const MOST_PIXELS_A_UNIT = 5; // so that the pages of a tiny site are not balloons
const LEAST_SIZES = { start: 7, failed: 3 }; // pixels of radius
const GROWTH = 0.62; // nodes grow more slowly than the zoom, which opens gaps for labels
const FILL = 0.84; // of the map's width or height, by what is framed
const CLOSE_UP = 120; // units of the layout that are in sight around a single page
const BRANCH_COLOURS = ["#4f9dff", "#9d7bff", "#2fd3c0", "#ff7eb6", "#ffb45c", "#6fd96f", "#52c7ff"];
const [WAY, LINK_IN, LINK_OUT, CROSS_LINK, DIM_LINK] = ["#ffffff", "#3fe0bd", "#ffc24b", "#7f9bd6", "rgba(9, 12, 20, 0.06)"];

// sigma blends as if colours were already multiplied by their opacity.
function faded(colour, opacity) {
  const [red, green, blue] = [1, 3, 5].map((at) => Math.round(parseInt(colour.slice(at, at + 2), 16) * opacity));
  return `rgba(${red}, ${green}, ${blue}, ${opacity.toFixed(3)})`;
}

// The more lines meet, the fainter each is, so that a bundle is about as bright as a few.
const opacityAmong = (lines) => Math.max(0.08, Math.min(0.7, 2.2 / Math.sqrt(lines)));

// The least and the greatest of x, and of y.
const extent = (places) => ["x", "y"].map((axis) => [Math.min, Math.max].map((pick) => places.reduce((end, place) => pick(end, place[axis]), places[0][axis])));

// One view on the screen. `controls` are the elements that lie over it.
class Drawing {
  constructor(container, scene, controls) {
    const { view } = scene;
    Object.assign(this, { container, view, scene, controls, graph: new Graph(), lit: new Map(), borrowed: [], hovered: null });
    const spanOf = (nodes) => Math.max(1, ...extent(nodes.map((node) => ({ x: view.x[node], y: view.y[node] }))).map(([low, high]) => high - low));
    this.span = spanOf(view.nodes);
    this.ownSpan = spanOf(view.nodes.filter((node) => node === 0 || view.kind[node] !== "external"));
    this.measure();
    this.addHierarchy();
    this.sigma = new Sigma(this.graph, container, {
      allowInvalidContainer: true,
      defaultEdgeType: "arrow",
      hideEdgesOnMove: this.graph.size > MOST_MOVING_LINKS,
      renderLabels: false,
      hoverRenderer: (context, node) => +node.key === this.hovered && this.labels.drawHover(context, node),
      stagePadding: 0,
      minCameraRatio: Math.min(0.1, CLOSE_UP / 6 / this.span),
      maxCameraRatio: 4,
      zoomToSizeRatioFunction: (ratio) => ((ratio * FILL * this.span) / this.siteSpan) ** GROWTH,
      nodeReducer: (key) => this.node(+key),
      edgeReducer: (key, link) => this.link(key, link),
    });
    this.camera = this.sigma.getCamera();
    this.labels = new Labels(this.sigma);
    this.sigma.on("afterRender", () => this.labels.draw(this.covers()));
    this.show(scene);
  }

  // Sizes are those at which the site's own pages fill the map. A site too small for that takes in its surroundings.
  measure() {
    const room = FILL * Math.min(this.container.clientWidth, this.container.clientHeight);
    this.siteSpan = Math.min(this.span, Math.max(this.ownSpan, room / MOST_PIXELS_A_UNIT));
    this.pixels = Math.min(MOST_PIXELS_A_UNIT, room / this.siteSpan);
    this.linkWidth = 0.4 + this.pixels / 4;
  }

  covers() {
    const { left, top } = this.container.getBoundingClientRect();
    return this.controls.map((control) => control.getBoundingClientRect()).map((box) => [box.left - left, box.top - top, box.right - left, box.bottom - top]);
  }

  addHierarchy() {
    const { view, graph } = this;
    for (const node of view.nodes) graph.addNode(node, { x: view.x[node], y: view.y[node] });
    const hues = new Map();
    const trunks = view.lower.map((lower) => lower.filter((node) => view.sectionSize[node]).length);
    const outwards = faded(COLOURS.external, Math.min(0.3, 1.2 / Math.sqrt(view.kind.filter((kind) => kind === "external").length)));
    for (const node of view.topDown) {
      const upper = view.upper[node];
      if (upper === null) continue;
      const inherits = view.depth[upper] > 0 && hues.has(upper);
      hues.set(node, inherits ? hues.get(upper) : BRANCH_COLOURS[hues.size % BRANCH_COLOURS.length]);
      const isTrunk = view.sectionSize[node] > 0;
      const color = view.kind[node] === "external" ? outwards : faded(hues.get(node), opacityAmong(isTrunk ? trunks[upper] : view.lower[upper].length));
      this.add(upper, node, { color, weight: isTrunk ? 1.2 : 0.7 });
    }
  }

  addCrossLinks() {
    const { links, total } = this.view.crossLinks(MOST_CROSS_LINKS, MOST_CROSSINGS * this.siteSpan);
    this.leftOut = total - links.length;
    const color = faded(CROSS_LINK, Math.min(0.16, 3 / Math.sqrt(links.length + 1)));
    for (const [source, target] of links) this.add(source, target, { color, weight: 0.6, cross: true });
  }

  add(source, target, look) {
    return this.graph.addEdgeWithKey(`${source}>${target}`, source, target, look);
  }

  node(node) {
    const { view, scene } = this;
    const kind = view.kind[node];
    const asSection = Math.log2(1 + view.sectionSize[node]) * Math.min(1, this.pixels / 2);
    return {
      x: view.x[node],
      y: view.y[node],
      size: Math.max(LEAST_SIZES[kind] ?? 1, asSection, scene.radius[node] * this.pixels),
      color: scene.isDim(node) ? faded(COLOURS[kind], 0.2) : COLOURS[kind],
      hidden: !scene.shown.has(node),
    };
  }

  link(key, link) {
    const { lit, crossLinks } = this.scene;
    const own = this.lit.get(key);
    const hidden = !own && link.cross && (!crossLinks || Boolean(lit));
    return { size: (own ?? link).weight * this.linkWidth, color: own?.color ?? (lit ? DIM_LINK : link.color), hidden };
  }

  show(scene) {
    this.scene = scene;
    for (const key of this.borrowed.splice(0)) this.graph.dropEdge(key);
    this.lit.clear();
    this.measure();
    if (scene.crossLinks && this.leftOut === undefined) this.addCrossLinks();
    if (scene.chosen !== null) this.lightLinks(scene);
    this.labels.rank(scene);
    this.sigma.scheduleRefresh();
  }

  lightLinks({ view, chosen, way }) {
    const light = (source, target, color, weight) => {
      if (source === target) return;
      if (!this.graph.hasEdge(source, target)) this.borrowed.push(this.add(source, target, {}));
      this.lit.set(`${source}>${target}`, { color, weight });
    };
    const [sources, targets] = [view.sources[chosen], view.targets[chosen]].map((nodes) => nodes.slice(0, MOST_LIT_LINKS));
    for (const source of sources) light(source, chosen, faded(LINK_IN, opacityAmong(sources.length)), 1);
    for (const target of targets) light(chosen, target, faded(LINK_OUT, opacityAmong(targets.length)), 1);
    for (const step of way) if (view.parent[step] !== null) light(view.parent[step], step, WAY, 1.5);
  }

  // The node whose label or dot is nearest, if one is within `reach` pixels. Labels lie over the dots, so they win a tie.
  nodeAt({ x, y }, reach) {
    const { sigma } = this;
    let nearest = { node: null, gap: reach };
    const offer = (node, gap) => gap < nearest.gap && (nearest = { node, gap });
    for (const [node, { box }] of this.labels.drawn) {
      const [left, top, right, bottom] = box;
      offer(node, Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)));
    }
    for (const node of this.scene.shown) {
      const data = sigma.getNodeDisplayData(node);
      const centre = sigma.framedGraphToViewport(data);
      offer(node, Math.max(0, Math.hypot(centre.x - x, centre.y - y) - sigma.scaleSize(data.size)));
    }
    return nearest.node;
  }

  // The camera that has these nodes fill the map, less the `covered` pixels on its right.
  framing(nodes, covered) {
    const { sigma } = this;
    const [[left, right], [bottom, top]] = extent((nodes.length ? nodes : this.view.nodes).map((node) => sigma.getNodeDisplayData(node)));
    const { width, height } = sigma.getDimensions();
    const cameraState = { x: 0, y: 0, ratio: 1, angle: 0 };
    const unit = sigma.framedGraphToViewport({ x: 1, y: 0 }, { cameraState }).x - width / 2;
    const fit = (unit / FILL) * Math.max((right - left) / (width - covered), (top - bottom) / height);
    const closest = Math.min(CLOSE_UP, nodes.length === 1 ? this.siteSpan / FILL : this.siteSpan / 2) / this.span;
    const ratio = this.camera.getBoundedRatio(Math.max(fit, closest));
    return { x: (left + right) / 2 + (covered / 2 / unit) * ratio, y: (bottom + top) / 2, ratio, angle: 0 };
  }

  move(camera, { atOnce = false } = {}) {
    const isInstant = atOnce || matchMedia("(prefers-reduced-motion)").matches;
    // Only another animation ends one that is under way.
    if (isInstant && !this.camera.isAnimated()) this.camera.setState(camera);
    else this.camera.animate(camera, { duration: isInstant ? 1 : 300 });
  }

  zoom(factor) {
    this.move({ ratio: this.camera.getBoundedRatio(this.camera.ratio / factor) });
  }

  pan(right, up) {
    const { x, y, ratio } = this.camera;
    this.move({ x: x + (right * ratio) / 5, y: y + (up * ratio) / 5 });
  }
}
