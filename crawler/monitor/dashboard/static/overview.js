// A job at a glance. `status` is the model of `status --json`.

import { colourOf, rateChart } from "./charts.js";
import { bar, byId, h, nothing, show, table } from "./dom.js";
import { showCompleteness, showFailures } from "./results.js";
import { clock, counted, duration, moment, number, percent } from "./words.js";

const SILENT_SECONDS = 8; // a worker reports every two

export const isSilent = (worker) => worker.silent_for > SILENT_SECONDS;

export function showOverview({ status, pace }) {
  show("figures", figures(status, pace));
  show("stages", stages(status, pace));
  showRates(Object.keys(status.stages), pace.history, status.state);
  show("worker-count", status.workers.length || "");
  show("workers", workers(status));
  show("hosts", hosts(status.hosts));
  showFailures(status);
  showCompleteness(status);
}

const figure = (name, value, note, kind = "") =>
  h(`div.card.figure${kind && `.${kind}`}`, h("span", name), h("strong", value), h("small", note));

function figures(status, pace) {
  const { cache, store, stored } = status;
  const ended = status.found - status.waiting;
  const asked = cache.hit + cache.miss;
  const rate = Object.values(pace.stages).reduce((sum, stage) => sum + stage.rate, 0);
  return [
    figure("Progress", percent(ended, status.found), `${number(ended)} of ${counted(status.found, "page")}`),
    timeFigure(status, pace),
    status.state === "finished" || status.state === "cancelled"
      ? figure("Pages a second", number(status.done / (status.seconds || 1), 1), "over the whole run")
      : figure("Pages a second", number(rate, 1), "over the last 30 s"),
    stored?.pages && !stored.products
      ? figure("Pages stored", number(stored.pages), `with ${counted(stored.links, "link")}`)
      : figure("Products", stored ? number(stored.products) : "–", stored ? `with ${counted(stored.comments, "review")}` : "no figures yet"),
    figure("Cache hit rate", asked ? percent(cache.hit, asked) : "–", `${number(cache.hit)} of ${counted(asked, "request")}`),
    figure(
      "Writer's backlog",
      number(store.backlog),
      !store.backlog ? "all is stored" : store.writer ? "pages to be stored" : "pages, and no writer",
      store.trouble || (store.backlog && !store.writer) ? "warn" : "",
    ),
  ];
}

function timeFigure(status, { seconds_left: seconds, open_ended: isOpenEnded }) {
  if (status.state === "finished" || status.state === "cancelled") return figure("Took", duration(status.seconds), status.state);
  if (status.state !== "running") return figure("Time left", "–", status.state);
  if (!seconds) return figure("Time left", "–", "no rate to go by yet");
  if (isOpenEnded) return figure("Time left", `over ${duration(Math.ceil(seconds))}`, "more pages are being found");
  const end = Date.now() + seconds * 1000;
  return figure("Time left", duration(Math.ceil(seconds)), `ends about ${seconds > 43_200 ? moment(end) : clock(end, "short")}`);
}

function stages(status, pace) {
  const running = status.state === "running";
  const rows = Object.entries(status.stages).map(([stage, counts]) => {
    const { rate, seconds_left: left, workers_wanted: wanted } = pace.stages[stage];
    const share = (outcome) => counts[outcome] / counts.found;
    return [
      [h("b", stage), bar([colourOf(stage), share("done")], ["skipped", share("skipped")], ["failed", share("failed")])],
      number(counts.done),
      number(counts.waiting),
      h(counts.failed ? "b.bad" : "span.dim", number(counts.failed)),
      running ? number(rate, 1) : "–",
      running && left ? (pace.open_ended ? "over " : "") + duration(Math.ceil(left)) : "–",
      number(wanted),
    ];
  });
  if (!rows.length) return nothing("No page has been queued yet.");
  return table(["Stage", ">Done", ">Waiting", ">Failed", ">Pages/s", ">Time left", ">Workers wanted"], rows);
}

function showRates(names, history, state) {
  if (history.length < 2) {
    show("legend");
    const over = state === "finished" || state === "cancelled";
    return show("rates", nothing(over ? "The dashboard was not watching during this run." : "Measuring…"));
  }
  show("legend", names.map((stage) => h("small", h(`i.${colourOf(stage)}`), stage)));
  show("rates", rateChart(history, names, byId("rates").clientWidth));
}

function workers(status) {
  if (!status.workers.length) return nothing("No worker is on this job.");
  const busiest = Math.max(1, ...status.workers.map((worker) => worker.held ?? 0));
  const rows = status.workers
    .toSorted((a, b) => isSilent(b) - isSilent(a))
    .map((worker) => [
      [h("code", worker.id), worker.id === status.store.writer && h("span.tag", "writer")],
      worker.spider,
      worker.held == null ? "" : h("span.load", bar(["product", worker.held / busiest]), number(worker.held)),
      worker.pages == null ? "" : number(worker.pages),
      h(isSilent(worker) ? "b.warn" : "span.dim", `${Math.round(worker.silent_for)} s ago`),
    ]);
  return table(["Worker", "Spider", ">In hand", ">Done", ">Last heard"], rows);
}

function hosts(paces) {
  if (!paces.length) return nothing("No host is being asked.");
  const rows = paces.map((host) => [
    h("span.wraps", host.host),
    host.paused_for
      ? h("b.warn", `paused ${duration(Math.ceil(host.paused_for))}`)
      : host.seconds_between
        ? `every ${duration(host.seconds_between)}`
        : host.at_once && `${host.at_once} at once`,
    host.response_seconds ? duration(host.response_seconds) : "–",
    h("span.dim", host.why),
  ]);
  return table(["Host", ">Pace", ">Answers in", "Why"], rows);
}
