// sigma offers a frame's labels one by one. They are drawn at its end, the weightiest first, where there is room.
class Labels {
  offered = [];

  offer(context, node, { labelFont }) {
    Object.assign(this, { context, labelFont });
    if (node.label) this.offered.push(node);
  }

  draw() {
    const taken = [];
    const weight = (node) => node.size + Math.sqrt(node.children) + (node.highlighted ? 2000 : node.forceLabel ? 1000 : 0);
    for (const node of this.offered.splice(0).sort((a, b) => weight(b) - weight(a))) {
      const box = { left: node.x - node.size, right: node.x + node.size + 30 + 7 * shortened(node.label).length, y: node.y };
      if (taken.some((other) => box.left < other.right && other.left < box.right && Math.abs(box.y - other.y) < 26)) continue;
      taken.push(box);
      drawLabel(this.context, node, this.labelFont, "#dbe4f5");
    }
  }
}

const shortened = (label) => (label.length > 36 ? `${label.slice(0, 35)}…` : label);

function drawLabel(context, { x, y, size, label }, font, colour) {
  Object.assign(context, { font: `12px ${font}`, lineJoin: "round", lineWidth: 4, strokeStyle: "#070a14e6", fillStyle: colour });
  context.strokeText(shortened(label), x + size + 5, y + 4);
  context.fillText(shortened(label), x + size + 5, y + 4);
}

function drawHover(context, node, { labelFont }) {
  Object.assign(context, { lineWidth: 1.5, strokeStyle: "#fff" });
  context.beginPath();
  context.arc(node.x, node.y, node.size + 3, 0, 2 * Math.PI);
  context.stroke();
  drawLabel(context, { ...node, label: node.name }, labelFont, "#fff");
}
