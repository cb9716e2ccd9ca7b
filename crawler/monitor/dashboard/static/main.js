// Asks for the status at a steady beat, shows the chosen view, and carries out the buttons.

import { byId, h, show } from "./dom.js";
import { showHeading, showWelcome } from "./heading.js";
import { showLogs } from "./logs.js";
import { showOverview } from "./overview.js";
import { leaveProducts, showProducts } from "./products.js";
import { ask, hasToken, keepToken, latestOnly, linkTo, place, Refusal } from "./server.js";
import { capitalised, clock } from "./words.js";

const BEAT_MS = 2000;
const VIEWS = ["overview", "products", "logs"];

const askStatus = latestOnly();
let answer, answeredAt, toastTimer;

async function refresh() {
  try {
    const fresh = await askStatus("status", { job: place().job ?? "" });
    if (!fresh) return;
    [answer, answeredAt] = [fresh, Date.now()];
    // Once shown, a job stays: another that starts must not slip under the buttons.
    if (answer.status && !place().job) history.replaceState(null, "", linkTo({ ...place(), job: answer.status.job }));
    showConnection(null);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status === 401) answer = undefined;
    showConnection(error);
  }
  await render();
}

function showConnection(trouble) {
  const isLocked = trouble?.status === 401;
  const isCutOff = Boolean(trouble) && !isLocked;
  byId("login").hidden = !isLocked;
  if (isLocked && hasToken()) show("login-hint", h("span.bad", "That is not the token."));
  byId("outage").hidden = !isCutOff;
  if (isCutOff) {
    document.title = "cut off · fleet-crawler";
    show(
      "outage",
      h("b", trouble.status === 503 ? "Cut off from Redis. " : "Cut off from the dashboard. "),
      answer?.status && `The figures below are from ${clock(answeredAt)}. `,
      "This page goes on by itself when the connection is back.",
      h("small", capitalised(trouble.message)),
    );
  }
  document.body.classList.toggle("cut-off", isCutOff);
  for (const button of document.querySelectorAll("[data-action], #ask-cancel")) button.disabled = isCutOff;
  byId("connection").className = `state ${isCutOff ? "bad" : isLocked ? "dim" : "good"}`;
  show("connection", isCutOff ? "cut off" : isLocked ? "locked" : "live");
}

async function render() {
  const job = answer?.status?.job;
  const view = VIEWS.includes(place().view) ? place().view : VIEWS[0];
  const isCutOff = document.body.classList.contains("cut-off");
  const tab = (name) => h("a", { href: linkTo({ job, view: name }), "aria-current": name === view }, capitalised(name));
  show("tabs", job && VIEWS.map(tab));
  byId("job").hidden = !job;
  byId("welcome").hidden = !answer || Boolean(job) || isCutOff;
  if (!answer) return;
  if (!job) return showWelcome(answer);
  for (const name of VIEWS) byId(name).hidden = name !== view;
  if (!isCutOff) showHeading(answer, view);
  if (view === "overview") showOverview(answer);
  if (view === "products") showProducts(job, place().url);
  else leaveProducts();
  if (view === "logs") await showLogs(job);
}

async function act(action, job) {
  const said = await ask(action, { job }, "POST").catch((error) => error);
  show("toast", capitalised(said.message));
  byId("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 5000);
  await refresh();
}

for (const button of document.querySelectorAll("[data-action]")) {
  button.addEventListener("click", () => act(button.dataset.action, answer.status.job));
}

const dialog = byId("confirm-cancel");
byId("ask-cancel").addEventListener("click", () => {
  dialog.dataset.job = answer.status.job;
  show("cancel-question", `Cancel job ${dialog.dataset.job}?`);
  dialog.showModal();
});
byId("keep-job").addEventListener("click", () => dialog.close());
byId("cancel-job").addEventListener("click", () => {
  dialog.close();
  act("cancel", dialog.dataset.job);
});

byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  keepToken(byId("token").value.trim());
  refresh();
});

addEventListener("hashchange", () => {
  if (place().job === answer?.status?.job) render();
  else refresh();
});

async function beat() {
  try {
    await refresh();
  } finally {
    setTimeout(beat, BEAT_MS);
  }
}

beat();
