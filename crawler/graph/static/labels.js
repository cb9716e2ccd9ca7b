// Names every node that there is room for. sigma's own labels go by size, which favours the pages in a footer.

const CELL = 4; // pixels; the grain at which room is kept track of
const LINE = 16; // pixels; a label's height
const GAP = 4; // pixels between a node and its label
const [MOST_LETTERS, PIXELS_A_LETTER] = [40, 15]; // a narrow map has shorter labels
const LEAST_NAMED = 2.5; // pixels of radius; among smaller nodes nobody could tell which one a label means
const FEW_NODES = 200; // in sight; then they can be told apart at any size
const LEAST_SECTION = 0.005; // of the site's pages
const HEADLINE_AREA = 30000; // square pixels of map for each headline: a label that may cover other nodes
const FEWEST_HEADLINES = 12;
const SURE_HEADLINES = 4; // these may even cover the nodes of other headlines
const BROKEN_HEADLINES = 3; // these come before the sections
const LOOKS = {
  headline: { font: "600 12px", colour: "#f2f6ff" },
  plain: { font: "11px", colour: "#9fb0d0" },
};

// Which parts of the screen are taken.
class Room {
  constructor({ width, height }) {
    [this.columns, this.rows] = [width, height].map((pixels) => Math.floor(pixels / CELL));
    this.taken = new Uint8Array(this.columns * this.rows);
  }

  take(box) {
    const [left, top, right, bottom] = box.map((pixels) => Math.floor(pixels / CELL));
    if (right < 0) return;
    for (let row = Math.max(0, top); row <= bottom; row++) {
      this.taken.fill(1, row * this.columns + Math.max(0, left), row * this.columns + Math.min(this.columns, right + 1));
    }
  }

  // How many cells of a box are taken, up to `enough`. Off the screen there is no room.
  crowding(box, enough = Infinity) {
    const [left, top, right, bottom] = box.map((pixels) => Math.floor(pixels / CELL));
    if (left < 0 || top < 0 || right >= this.columns || bottom >= this.rows) return Infinity;
    let taken = 0;
    for (let row = top; row <= bottom && taken < enough; row++) {
      for (let column = left; column <= right; column++) taken += this.taken[row * this.columns + column];
    }
    return taken;
  }

  isFree(box) {
    return !this.crowding(box, 1);
  }
}

class Labels {
  drawn = new Map(); // each labelled node's text and box
  widths = new Map();

  constructor(sigma) {
    this.sigma = sigma;
    this.context = sigma.getCanvases().labels.getContext("2d");
    this.family = getComputedStyle(sigma.getContainer()).fontFamily;
  }

  // Decides whose turn comes first: the chosen page and its path, what was searched for, then the largest sections and groups.
  rank(scene) {
    const { view, chosen, lit, way } = scene;
    const nodes = [...scene.shown].filter((node) => !scene.isDim(node));
    const isOwn = (node) => view.kind[node] !== "external";
    nodes.sort((a, b) => view.sectionSize[b] - view.sectionSize[a] || isOwn(b) - isOwn(a) || scene.radius[b] - scene.radius[a]);
    this.broken = nodes.filter((node) => view.kinds(node).failed);
    const asked = chosen === null ? [...(lit ?? [])] : [chosen, ...way];
    const sections = nodes.filter((node) => view.sectionSize[node] > LEAST_SECTION * view.sectionSize[0] || view.upper[node] === null);
    const groups = nodes.filter((node) => view.members[node]);
    const first = [...asked, ...sections.slice(0, 1), ...this.broken.slice(0, BROKEN_HEADLINES), ...sections, ...groups];
    this.headlines = [...new Set(first)].filter((node) => scene.shown.has(node));
    Object.assign(this, { view, nodes, chosen });
  }

  // `covers` are the boxes of the controls that lie over the map.
  draw(covers) {
    const { sigma } = this;
    const screen = sigma.getDimensions();
    const [labels, labelsAndNodes] = [new Room(screen), new Room(screen)];
    const take = (box) => [labels, labelsAndNodes].forEach((room) => room.take(box));
    covers.forEach(take);
    const spots = new Map();
    for (const node of this.nodes) {
      const data = sigma.getNodeDisplayData(node);
      const { x, y } = sigma.framedGraphToViewport(data);
      if (x < 0 || y < 0 || x > screen.width || y > screen.height) continue;
      const size = sigma.scaleSize(data.size) + (this.view.kinds(node).failed || node === this.chosen ? GAP : 0);
      spots.set(node, { x, y, size });
      labelsAndNodes.take(boxAround(spots.get(node)));
    }
    for (const node of this.broken) if (spots.has(node)) drawRing(this.context, spots.get(node), COLOURS.failed);
    if (spots.has(this.chosen) && !this.broken.includes(this.chosen)) drawRing(this.context, spots.get(this.chosen), "#fff");

    this.drawn.clear();
    const place = (node, look, choose) => {
      const text = this.text(node);
      const box = choose(boxesBeside(spots.get(node), this.width(text, look)));
      if (!box) return;
      [box, boxAround(spots.get(node))].forEach(take);
      this.drawn.set(node, { text, box });
      this.write(text, box, look, this.view.kinds(node).failed && "#ff8591");
    };
    const leastCovering = (boxes) => boxes.filter((box) => labels.isFree(box)).sort((a, b) => labelsAndNodes.crowding(a) - labelsAndNodes.crowding(b))[0];
    const firstFree = (boxes) => boxes.find((box) => labelsAndNodes.isFree(box));
    const most = Math.max(FEWEST_HEADLINES, (screen.width * screen.height) / HEADLINE_AREA);
    const headlines = this.headlines.filter((node) => spots.has(node)).slice(0, most);
    for (const node of headlines.splice(0, SURE_HEADLINES)) place(node, LOOKS.headline, leastCovering);
    for (const node of headlines) labels.take(boxAround(spots.get(node)));
    for (const node of headlines) place(node, LOOKS.headline, leastCovering);
    for (const [node, { size }] of spots) {
      if (!this.drawn.has(node) && (size >= LEAST_NAMED || spots.size <= FEW_NODES)) place(node, LOOKS.plain, firstFree);
    }
  }

  drawHover(context, { key, x, y, size }) {
    const spot = { x, y, size: size + GAP };
    drawRing(context, spot, "#fff");
    if (this.drawn.has(+key)) return;
    const text = this.text(+key);
    const [right, left] = boxesBeside(spot, this.width(text, LOOKS.headline));
    this.write(text, right[2] < this.sigma.getDimensions().width ? right : left, LOOKS.headline, null, context);
  }

  // The isolating marks let a title run in its own direction.
  text(node) {
    const letters = [...this.view.name(node)];
    const most = Math.min(MOST_LETTERS, Math.floor(this.sigma.getDimensions().width / PIXELS_A_LETTER));
    const name = letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
    const failed = this.view.members[node]?.failed;
    return `\u2068${name}\u2069${failed ? ` · ${number(failed)} broken` : ""}`;
  }

  width(text, { font }) {
    if (!this.widths.has(font + text)) {
      this.context.font = `${font} ${this.family}`;
      this.widths.set(font + text, this.context.measureText(text).width);
    }
    return this.widths.get(font + text);
  }

  write(text, [left, top], look, colour, context = this.context) {
    const style = { font: `${look.font} ${this.family}`, fillStyle: colour || look.colour, textBaseline: "middle" };
    Object.assign(context, style, { lineJoin: "round", lineWidth: 4, strokeStyle: "#070a14e6" });
    context.strokeText(text, left, top + LINE / 2);
    context.fillText(text, left, top + LINE / 2);
  }
}

const boxAround = ({ x, y, size }) => [x - size, y - size, x + size, y + size];

// To the right, to the left, above and below.
function boxesBeside({ x, y, size }, width) {
  const reach = size + GAP;
  const [level, above, below] = [y - LINE / 2, y - reach - LINE, y + reach];
  const starts = [x - width / 2, x - reach, x + reach - width];
  const corners = [[x + reach, level], [x - reach - width, level], ...starts.flatMap((start) => [[start, above], [start, below]])];
  return corners.map(([from, top]) => [from, top, from + width, top + LINE]);
}

function drawRing(context, { x, y, size }, colour) {
  Object.assign(context, { lineWidth: 2, strokeStyle: colour });
  context.beginPath();
  context.arc(x, y, size - 1, 0, 2 * Math.PI);
  context.stroke();
}
