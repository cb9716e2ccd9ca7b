// The two charts, drawn to the width of their holder.

import { svg } from "./dom.js";
import { availability, clock, day, moment, number, price } from "./words.js";

const HEIGHT = 170;
const MARGIN = { top: 10, right: 12, bottom: 22 };
const [DIGIT_WIDTH, AXIS_GAP] = [7.5, 8];
const STAGES = ["search", "product", "comments", "links"];

export const colourOf = (stage) => (STAGES.includes(stage) ? stage : "other");

/** Round values that enclose the range. */
function ticks(low, high) {
  const rough = (high - low) / 4;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * [1, 2, 5, 10].find((factor) => factor * magnitude >= rough);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, i) => +((first + i) * step).toPrecision(10));
}

function frame(width, label, [start, end], [low, high]) {
  const values = ticks(low, high);
  const labels = values.map((value) => value.toLocaleString("en", { maximumFractionDigits: 6 }));
  const left = AXIS_GAP + DIGIT_WIDTH * Math.max(...labels.map((text) => text.length));
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (time) => left + ((time - start) / (end - start)) * (right - left);
  const y = (value) => bottom - ((value - values[0]) / (values.at(-1) - values[0])) * (bottom - MARGIN.top);
  const hours = (end - start) / 3_600_000;
  const name = hours > 96 ? day : hours > 20 ? moment : (time) => clock(time, hours > 0.2 ? "short" : "medium");
  const axes = [
    values.map((value, i) => [
      svg("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - AXIS_GAP, y: y(value) + 4, "text-anchor": "end" }, labels[i]),
    ]),
    ["start", "middle", "end"].map((anchor, i) => {
      const time = start + ((end - start) * i) / 2;
      return svg("text", { x: x(time), y: HEIGHT - 4, "text-anchor": anchor }, name(time));
    }),
  ];
  const attributes = { class: "chart", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label };
  return { x, y, draw: (...marks) => svg("svg", attributes, axes, marks) };
}

/** `history` holds times, each with the rate of every stage. The stages are stacked. */
export function rateChart(history, stages, width) {
  const upTo = (rates, count) => stages.slice(0, count).reduce((sum, stage) => sum + (rates[stage] ?? 0), 0);
  const highest = Math.max(1, ...history.map(([, rates]) => upTo(rates, stages.length)));
  const { x, y, draw } = frame(width, "Pages a second over time", [history[0][0], history.at(-1)[0]], [0, highest]);
  const edge = (count) => history.map(([time, rates]) => `${x(time).toFixed(1)},${y(upTo(rates, count)).toFixed(1)}`);
  const areas = stages.map((stage, i) =>
    svg("polygon", { class: colourOf(stage), points: [...edge(i + 1), ...edge(i).reverse()].join(" ") }),
  );
  const hints = history.slice(1).map(([time, rates], i) => {
    const lines = [clock(time), ...stages.map((stage) => `${stage}: ${number(rates[stage] ?? 0, 1)}`)];
    const [left, height] = [x(history[i][0]), HEIGHT - MARGIN.bottom - MARGIN.top];
    return svg("rect", { x: left, y: MARGIN.top, width: x(time) - left, height }, svg("title", {}, lines.join("\n")));
  });
  return draw(areas, hints);
}

/** A price holds until the next row, and the last until the product was last read. Other currencies and other rules leave a gap. */
export function priceChart(prices, currency, until, width) {
  const times = prices.map((row) => Date.parse(row.seen_at));
  const end = Math.max(Date.parse(until), times.at(-1), times[0] + 1000);
  const points = prices
    .map((row, i) => ({ row, time: times[i], until: times[i + 1] ?? end, value: Number(row.price) }))
    .filter(({ row }) => row.price != null && row.currency === currency);
  const values = points.map((point) => point.value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = (high - low || high || 1) * 0.1;
  const { x, y, draw } = frame(width, "Price over time", [times[0], end], [Math.max(0, low - room), high + room]);
  const steps = points.map(({ row, time, until, value }, i) => `${points[i - 1]?.until === time && !row.reread.includes("price") ? "V" : `M${x(time)},`}${y(value)}H${x(until)}`);
  const dots = points.map(({ row, time, value }) =>
    svg(
      "circle",
      { cx: x(time), cy: y(value), r: 4, class: row.price_doubt ? "doubted" : row.availability === "OutOfStock" && "out" },
      svg("title", {}, `${moment(time)}: ${price(row)}${row.price_doubt ? " (doubtful)" : ""} ${availability(row.availability)}`),
    ),
  );
  return draw(svg("path", { d: steps.join("") }), dots);
}
