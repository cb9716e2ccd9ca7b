// A job at a glance. `status` is the model of `status --json`.

import { colourOf, rateChart } from "./charts.js";
import { bar, byId, h, nothing, show, table } from "./dom.js";
import { chosenJob, tone } from "./heading.js";
import { asksForNoReviews, showCompleteness, showFailures } from "./results.js";
import { clock, counted, duration, moment, number, percent } from "./words.js";

const HALF_A_DAY = 43_200; // seconds; a later end is given with its date

const hasEnded = ({ state }) => state === "finished" || state === "cancelled";

export function showOverview(answer) {
  const { status, pace } = answer;
  show("figures", progressFigure(status, chosenJob(answer).condition), figures(status, pace));
  show("stages", stages(status, pace));
  showRates(Object.keys(status.stages), pace.history, hasEnded(status));
  show("worker-count", status.workers.length || "");
  show("workers", workers(status));
  show("hosts", hosts(status.hosts));
  showFailures(status);
  showCompleteness(status, answer.products, chosenJob(answer).condition);
}

const figure = (name, value, note, kind = "") =>
  h(`div.card.figure${kind && `.${kind}`}`, h("span", name), h("strong", value), h("small", note));

function progressFigure(status, condition) {
  const { state, found, expected, waiting } = status;
  const ended = found - waiting;
  if (state === "cancelled") return figure("Progress", "cancelled", `after ${counted(ended, "page")}`);
  if (state === "finished" && condition !== state) {
    return figure("Progress", condition, `${number(status.done)} of ${counted(found, "page")} read`, tone(condition));
  }
  if (expected == null) return figure("Progress", counted(ended, "page"), "the total is not known yet");
  return figure("Progress", percent(ended, expected), `${number(ended)} of ${expected > found ? "about " : ""}${counted(expected, "page")}`);
}

const aboutReviews = (stored) => (asksForNoReviews(stored) ? "reviews were not asked for" : `with ${counted(stored.comments, "review")}`);

function figures(status, pace) {
  const { cache, store, stored } = status;
  // A page that the site confirmed as unchanged was counted as a miss first.
  const reused = cache.hit + cache.revalidate;
  const asked = cache.hit + cache.miss;
  const rate = Object.values(pace.stages).reduce((sum, stage) => sum + stage.rate, 0);
  return [
    timeFigure(status, pace),
    hasEnded(status)
      ? figure("Pages a second", number(status.done / (status.seconds || 1), 1), "over the whole run")
      : figure("Pages a second", number(rate, 1), "over the last 30 s"),
    stored?.pages && !stored.products
      ? figure("Pages stored", number(stored.pages), `with ${counted(stored.links, "link")}`)
      : figure("Products", stored ? number(stored.products) : "–", stored ? aboutReviews(stored) : "no figures yet"),
    figure(
      "Cache hit rate",
      asked ? percent(reused, asked) : "–",
      `${number(reused)} of ${counted(asked, "request")}${cache.revalidate ? `; ${number(cache.revalidate)} revalidated` : ""}`,
    ),
    figure(
      "Writer's backlog",
      number(store.backlog),
      !store.backlog ? "all is stored" : store.writer ? "pages to be stored" : "pages, and no writer",
      store.trouble || (store.backlog && !store.writer) ? "warn" : "",
    ),
  ];
}

function timeFigure(status, { seconds_left: seconds }) {
  if (hasEnded(status)) return figure("Took", duration(status.seconds), `run ${status.run}`);
  if (status.state !== "running") return figure("Time left", "–", status.state);
  if (status.expected == null) return figure("Time left", "–", "more pages are being found");
  if (!seconds) return figure("Time left", "–", "no rate to go by yet");
  const end = Date.now() + seconds * 1000;
  return figure("Time left", duration(Math.ceil(seconds)), `ends about ${seconds > HALF_A_DAY ? moment(end) : clock(end, "short")}`);
}

function stages(status, pace) {
  const running = status.state === "running";
  const rows = Object.entries(status.stages).map(([stage, counts]) => {
    const { rate, seconds_left: left, workers_wanted: wanted } = pace.stages[stage];
    const share = (outcome) => counts[outcome] / counts.expected;
    const shares = [[colourOf(stage), share("done")], ["skipped", share("skipped")], ["failed", share("failed")]];
    return [
      [h("b", stage), counts.expected == null ? h("small", "total not known") : bar(...shares)],
      number(counts.done),
      number(counts.waiting),
      h(counts.failed ? "b.bad" : "span.dim", number(counts.failed)),
      running ? number(rate, 1) : "–",
      running && left ? duration(Math.ceil(left)) : "–",
      number(wanted),
    ];
  });
  if (!rows.length) return nothing("No page has been queued yet.");
  return table(["Stage", ">Done", status.state === "cancelled" ? ">Dropped" : ">Waiting", ">Failed", ">Pages/s", ">Time left", ">Workers wanted"], rows);
}

function showRates(names, history, isOver) {
  if (history.length < 2) {
    show("legend");
    return show("rates", nothing(isOver ? "The dashboard was not watching during this run." : "Measuring…"));
  }
  show("legend", names.map((stage) => h("small", h(`i.${colourOf(stage)}`), stage)));
  show("rates", rateChart(history, names, byId("rates").clientWidth));
}

function workers(status) {
  if (!status.workers.length) return nothing("No worker is on this job.");
  const busiest = Math.max(1, ...status.workers.map((worker) => worker.held ?? 0));
  const rows = status.workers
    .toSorted((a, b) => b.silent - a.silent)
    .map((worker) => [
      [h("code", worker.id), worker.id === status.store.writer && h("span.tag", "writer")],
      worker.spider,
      worker.held == null ? "" : h("span.load", bar(["product", worker.held / busiest]), number(worker.held)),
      worker.pages == null ? "" : number(worker.pages),
      h(worker.silent ? "b.warn" : "span.dim", `${Math.round(worker.silent_for)} s ago`),
    ]);
  return table(["Worker", "Spider", ">In hand", ">Done", ">Last heard"], rows);
}

function hostPace({ health, paused_for: pause, seconds_between: gap, at_once: atOnce }) {
  if (health?.state === "stopped") return h("b.bad", "given up");
  if (health) return h("b.warn", health.next_probe_seconds ? `down; probe in ${duration(Math.ceil(health.next_probe_seconds))}` : "down; probing");
  if (pause) return h("b.warn", `paused ${duration(Math.ceil(pause))}`);
  return gap ? `every ${duration(gap)}` : atOnce && `${atOnce} at once`;
}

function hosts(paces) {
  if (!paces.length) return nothing("No host is being asked.");
  const rows = paces.map((host) => [
    h("span.wraps", host.host),
    hostPace(host),
    host.response_seconds ? duration(host.response_seconds) : "–",
    h("span.dim", host.why),
  ]);
  return table(["Host", ">Pace", ">Answers in", "Why"], rows);
}
