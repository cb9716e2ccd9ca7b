// Asks for the status at a steady beat, shows the chosen view, and carries out the buttons.

import { showChanges } from "./changes.js";
import { showComparison } from "./comparison.js";
import { byId, h, show } from "./dom.js";
import { showHeading, showJobs, showWelcome } from "./heading.js";
import { showLogs } from "./logs.js";
import { showNewCrawl } from "./newcrawl.js";
import { showOverview } from "./overview.js";
import { linkTo, place } from "./place.js";
import { showProducts } from "./products.js";
import { ask, download, hasToken, keepToken, latestOnly, Refusal } from "./server.js";
import { capitalised, clock } from "./words.js";

const BEAT_MS = 2000;
const TOAST_MS = 5000;
const VIEWS = {
  overview: showOverview,
  products: ({ job }) => showProducts(job),
  changes: ({ job }) => showChanges(job),
  comparison: ({ job }) => showComparison(job),
  logs: ({ job }) => showLogs(job),
};
const NEED_REDIS = ["overview", "logs"];

const askStatus = latestOnly();
let answer, answeredAt, trouble, toastTimer;

async function refresh() {
  const job = place().job ?? "";
  try {
    const fresh = await askStatus("status", { job });
    if (!fresh) return;
    [answer, answeredAt, trouble] = [fresh, Date.now(), null];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    trouble = error;
    // The last figures of this job stay. Without any, the database alone can still be browsed.
    if (error.status === 401) answer = undefined;
    else if (!answer?.status || answer.job !== job) answer = await ask("stored-jobs", { job }).catch(() => (answer?.job === job ? answer : undefined));
  }
  // Once shown, a job stays: another that starts must not slip under the buttons.
  if (answer?.job && !place().job && !isNewCrawl()) history.replaceState(null, "", linkTo({ ...place(), job: answer.job }));
  keepingFocus(() => {
    showConnection();
    render();
  });
}

/** If the focused control is hidden, as Cancel is by its own success, the focus goes to the page's heading. */
function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (focused.checkVisibility() || ![focused, document.body].includes(document.activeElement)) return;
  [...document.querySelectorAll("main h1")].find((heading) => heading.checkVisibility())?.focus({ preventScroll: true });
}

const isNewCrawl = () => place().view === "new";

const isCutOff = () => Boolean(trouble) && trouble.status !== 401;

function showConnection() {
  const isLocked = trouble?.status === 401;
  byId("login").hidden = !isLocked;
  if (isLocked && hasToken()) show("login-hint", h("span.bad", "That is not the token."));
  byId("outage").hidden = !isCutOff();
  if (isCutOff()) {
    document.title = "cut off · fleet-crawler";
    show(
      "outage",
      h("b", trouble.status === 503 ? "Cut off from Redis. " : "Cut off from the dashboard. "),
      answer?.status && `The job's figures are from ${clock(answeredAt)}. `,
      "This page goes on by itself when the connection is back.",
      h("small", capitalised(trouble.message)),
    );
  }
  document.body.classList.toggle("cut-off", isCutOff());
  byId("connection").className = `state ${isCutOff() ? "bad" : isLocked ? "dim" : "good"}`;
  show("connection", isCutOff() ? "cut off" : isLocked ? "locked" : "live");
}

function render() {
  // While the answer about another job is on its way, this one's buttons must not stand under that address.
  const job = answer?.job === place().job && !isNewCrawl() ? answer?.job : null;
  const views = Object.keys(VIEWS).filter((name) => answer?.status || !NEED_REDIS.includes(name));
  const view = views.includes(place().view) ? place().view : views[0];
  const tab = (name) => h("a", { href: linkTo({ job, view: name, since: place().since }), "aria-current": name === view }, capitalised(name));
  show("tabs", job && views.map(tab));
  if (isNewCrawl()) showJobs({ jobs: answer?.jobs ?? [] });
  else showJobs(answer ?? { jobs: [] }, place().view);
  byId("new-link").hidden = !answer || isNewCrawl();
  byId("new").hidden = !answer || !isNewCrawl();
  if (!byId("new").hidden) showNewCrawl();
  byId("job").hidden = !job;
  byId("welcome").hidden = !answer || Boolean(answer.job) || isCutOff() || isNewCrawl();
  if (!byId("welcome").hidden) showWelcome(answer, place().job);
  if (!job) return;
  for (const name of Object.keys(VIEWS)) byId(name).hidden = name !== view;
  showHeading(answer, isCutOff());
  VIEWS[view](answer);
}

function toast(message) {
  show("toast", capitalised(message));
  byId("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_MS);
}

async function act(action, job) {
  if (action === "run-again") toast("Starting…");
  const said = await ask(action, { job }, "POST").catch((error) => error);
  toast(said.message);
  await refresh();
  // The pages that were queued again may need a worker, and the notice about that is far above the button.
  if (action === "retry") byId("notices").firstChild?.scrollIntoView({ block: "center" });
}

/** The second click of a double click does nothing. */
function onPress(button, listener) {
  button.addEventListener("click", (event) => event.detail <= 1 && button.ariaDisabled !== "true" && listener());
}

for (const action of ["pause", "resume", "retry", "run-again"]) onPress(byId(action), () => act(action, answer.job));

for (const button of document.querySelectorAll("[data-download]")) {
  onPress(button, () => download(button.dataset.download, { ...place(), format: button.value }).catch((error) => toast(error.message)));
}

for (const select of document.querySelectorAll("[name=since]")) select.append(byId("periods").content.cloneNode(true));

const dialog = byId("confirm-cancel");
onPress(byId("ask-cancel"), () => {
  dialog.dataset.job = answer.job;
  show("cancel-question", `Cancel job ${dialog.dataset.job}?`);
  dialog.showModal();
});
onPress(byId("keep-job"), () => dialog.close());
onPress(byId("cancel-job"), () => {
  dialog.close();
  act("cancel", dialog.dataset.job);
});

byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  keepToken(byId("token").value.trim());
  refresh();
});

addEventListener("hashchange", () => {
  keepingFocus(render);
  if (isNewCrawl()) byId("new-address").elements.url.focus();
  if (place().job !== answer?.job) refresh();
});

async function beat() {
  try {
    await refresh();
  } finally {
    setTimeout(beat, BEAT_MS);
  }
}

beat();
