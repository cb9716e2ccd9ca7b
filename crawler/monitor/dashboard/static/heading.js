// What stands above every view: the jobs, this job's condition and buttons, and what holds it up.

import { byId, h, show } from "./dom.js";
import { linkTo } from "./place.js";
import { capitalised, counted, duration, percent } from "./words.js";

const TONES = {
  running: "good",
  finished: "calm",
  paused: "warn",
  "waiting for workers": "warn",
  incomplete: "warn",
  "cut short": "warn",
  "held up": "bad",
  failed: "bad",
  "found nothing": "bad",
};
const HOSTS_NAMED = 3; // in notices; the table of hosts has the rest

export const tone = (condition) => TONES[condition] ?? "dim";

export const chosenJob = ({ jobs, job }) => jobs.find((each) => each.job === job);

const inBrief = ({ condition, share }) => (share == null ? condition : percent(share, 1));

export function showJobs({ jobs, job: chosen }, view) {
  const chip = (each) =>
    h(
      "a",
      { href: linkTo({ job: each.job, view }), "aria-current": each.job === chosen },
      h(`span.state.${tone(each.condition)}`),
      each.job,
      h("small", inBrief(each)),
    );
  show("jobs", jobs.some((each) => each.job !== chosen) && jobs.map(chip));
}

export function showHeading(answer, isCutOff) {
  const { status, job } = answer;
  const chosen = chosenJob(answer);
  show(
    "heading",
    h("h1", { tabindex: -1 }, job),
    h(`span.state.tag.${tone(chosen.condition)}`, chosen.condition),
    status && [h("span.dim", `run ${status.run} · ${duration(Math.round(status.seconds))}`), worries(status)],
  );
  showButtons(status, isCutOff);
  showPlan(answer, isCutOff);
  show("notices", status ? [...notices(answer)] : !isCutOff && h("div.notice.dim", "Redis has no record of this job, so only what it stored can be shown."));
  document.title = `${isCutOff ? "cut off" : inBrief(chosen)} · ${job} · fleet-crawler`;
}

/** Pause and Resume each keep their own place, so that a second click cannot land on the other. */
function showButtons(status, isCutOff) {
  const isOpen = Boolean(status) && !["finished", "cancelled"].includes(status.state);
  const isPaused = status?.state === "paused";
  byId("steering").hidden = !isOpen;
  byId("retry").hidden = !status || !(status.failed + status.store.rejected) || status.state === "cancelled";
  // A button that is `disabled` would lose the keyboard's focus.
  for (const [id, isUseless] of Object.entries({ pause: isPaused, resume: !isPaused, retry: false, "ask-cancel": false })) {
    byId(id).ariaDisabled = String(isUseless || isCutOff);
  }
}

/** A job that this page has started can be run again, or taken up if its crawl was stopped. */
function showPlan({ plan, status }, isCutOff) {
  const isOver = !status || ["finished", "cancelled"].includes(status.state);
  const isAbandoned = status?.state === "waiting for workers";
  byId("plan").hidden = !plan;
  byId("repeating").hidden = !plan || !(isOver || isAbandoned);
  if (!plan) return;
  byId("run-again").ariaDisabled = String(isCutOff);
  show("run-again", isAbandoned ? "Go on" : "Run again");
  byId("change-plan").hidden = !isOver;
  byId("change-plan").href = linkTo({ view: "new", start: plan.url, query: plan.query, limit: plan.only });
  show("plan-command", advised(plan));
}

/** What would otherwise be out of sight, further down the page. */
function worries({ failed, workers, hosts }) {
  const all = [
    ["bad", failed, "page", "failed"],
    ["warn", workers.filter((worker) => worker.silent).length, "worker", "silent"],
    ["warn", hosts.filter((host) => host.paused_for).length, "host", "paused"],
    ["bad", hosts.filter((host) => host.health?.state === "stopped").length, "host", "given up"],
  ];
  return all.map(([kind, count, noun, what]) => count > 0 && h(`span.tag.${kind}`, `${counted(count, noun)} ${what}`));
}

const advised = ({ command, note }) => [h("pre", command), note && h("small", note)];

function* notices(answer) {
  const { status, database_trouble: unreadable, to_crawl: toCrawl, to_write: toWrite } = answer;
  const { condition, cause } = chosenJob(answer);
  const { store } = status;
  if (cause) yield h(`div.notice.${tone(condition)}`, `${capitalised(cause)}.`);
  if (status.state === "waiting for workers") {
    yield h("div.notice.warn", "No worker is crawling this job. ", toCrawl && ["Start one with", advised(toCrawl)]);
  }
  if (status.state === "running") yield* answer.unwell_hosts.slice(0, HOSTS_NAMED).map((sentence) => h("div.notice.warn", `${sentence}.`));
  if (store.trouble) {
    yield h("div.notice.bad", `Records cannot be stored, so the crawl waits. ${store.trouble}`);
  } else if (store.backlog && !store.writer && status.state !== "waiting for workers") {
    yield h("div.notice.warn", `The records of ${counted(store.backlog, "page")} wait for a writer. Beside the database, run`, advised(toWrite));
  }
  if (status.seeding_interrupted && !cause) {
    yield h("div.notice.warn", "Seeding was interrupted, so some start pages were never queued. Seed them again.");
  }
  if (unreadable && !store.trouble) yield h("div.notice.dim", `The dashboard cannot read this job's products. ${unreadable}`);
}

/** With no job to show: the one that the address names does not exist, or there is none at all. */
export function showWelcome({ redis, program, jobs }, wanted) {
  document.title = "fleet-crawler";
  if (wanted && jobs.length) {
    return show("welcome", h("h1", { tabindex: -1 }, `There is no job “${wanted}”`), h("p", "Choose another above. This one shows up as soon as it is started."));
  }
  show(
    "welcome",
    h("h1", { tabindex: -1 }, "No job yet"),
    h("p", `Nothing has been started in ${redis}. A job shows up here as soon as it is.`),
    h("p.action", h("a.button.primary", { href: linkTo({ view: "new" }) }, "Crawl a shop")),
    h("h3", "Or from a terminal"),
    h("pre", `${program} crawl shop -a url='https://shop.example/search?q=phone'`),
    h("h3", "Or try the made-up one"),
    h("pre", `${program} demo`),
  );
}
