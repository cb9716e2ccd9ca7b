// What stands above every view: the jobs, this job's state and buttons, and what holds it up.

import { byId, h, show } from "./dom.js";
import { isSilent } from "./overview.js";
import { linkTo } from "./server.js";
import { counted, duration, percent } from "./words.js";

const TONES = { running: "good", finished: "calm", paused: "warn", "waiting for workers": "warn" };
const SPIDERS = { search: "shop", product: "shop", comments: "shop", links: "links" };

const tone = (state) => TONES[state] ?? "dim";

export function showHeading(answer, view) {
  const { jobs, status } = answer;
  const chip = ({ job, state, found, waiting }) =>
    h(
      "a",
      { href: linkTo({ job, view }), "aria-current": job === status.job },
      h(`span.state.${tone(state)}`),
      job,
      h("small", state === "running" ? percent(found - waiting, found) : state),
    );
  show("jobs", jobs.length > 1 && jobs.map(chip));
  show(
    "heading",
    h("h1", status.job),
    h(`span.state.tag.${tone(status.state)}`, status.state),
    h("span.dim", `run ${status.run} · ${duration(Math.round(status.seconds))}`),
    worries(status),
  );
  const isOpen = !["finished", "cancelled"].includes(status.state);
  const button = (action) => document.querySelector(`[data-action=${action}]`);
  button("pause").hidden = !isOpen || status.state === "paused";
  button("resume").hidden = status.state !== "paused";
  button("retry").hidden = !(status.failed + status.store.rejected) || status.state === "cancelled";
  byId("ask-cancel").hidden = !isOpen;
  show("notices", [...notices(answer)]);
  document.title = `${isOpen ? percent(status.found - status.waiting, status.found) : status.state} · ${status.job} · fleet-crawler`;
}

/** What would otherwise be out of sight, further down the page. */
function worries({ failed, workers, hosts }) {
  const all = [
    ["bad", failed, "page", "failed"],
    ["warn", workers.filter(isSilent).length, "worker", "silent"],
    ["warn", hosts.filter((host) => host.paused_for).length, "host", "paused"],
  ];
  return all.map(([kind, count, noun, what]) => count > 0 && h(`span.tag.${kind}`, `${counted(count, noun)} ${what}`));
}

function* notices({ status, program, database_trouble: unreadable }) {
  const { store, job } = status;
  const crawling = status.workers.filter((worker) => worker.spider !== "write");
  if (["running", "waiting for workers"].includes(status.state) && !crawling.length) {
    const spider = SPIDERS[Object.keys(status.stages)[0]];
    const command = `${program} crawl ${spider}${job === "default" ? "" : ` -a job=${job}`}`;
    yield h("div.notice.warn", "No worker is crawling this job. ", spider && ["Start one with ", h("code", command)]);
  }
  if (store.trouble) {
    yield h("div.notice.bad", `Records cannot be stored, so the crawl waits. ${store.trouble}`);
  } else if (store.backlog && !store.writer && crawling.length) {
    const command = h("code", `${program} write --job ${job}`);
    yield h("div.notice.warn", `The records of ${counted(store.backlog, "page")} wait for a writer. Beside the database, run `, command);
  }
  if (status.seeding_interrupted) {
    yield h("div.notice.warn", "Seeding was interrupted, so some start pages were never queued. Seed them again.");
  }
  if (unreadable && !store.trouble) yield h("div.notice.dim", `The dashboard cannot read this job's products. ${unreadable}`);
}

export function showWelcome({ redis, program }) {
  show(
    "welcome",
    h("h1", "No job yet"),
    h("p", `Nothing has been started in ${redis}. A job shows up here as soon as it is.`),
    h("h3", "Crawl a shop"),
    h("pre", `${program} crawl shop -a url='https://shop.example/search?q=phone'`),
    h("h3", "Or try the made-up one"),
    h("pre", `${program} demo`),
  );
  document.title = "fleet-crawler";
}
