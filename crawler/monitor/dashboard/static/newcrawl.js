// New crawl: an address, its preview, corrections, and the button that starts it. It loads nothing from a shop.

import { askForExample } from "./correction.js";
import { byId, h, show } from "./dom.js";
import { linkTo, place } from "./place.js";
import { showPreview } from "./preview.js";
import { send } from "./server.js";
import { capitalised, counted } from "./words.js";

const form = byId("new-address");
let search; // { url, query } of the preview that is shown
let steps = []; // for each correction, the preview and the id of its rules; the last is shown
let asking, filledFor;

/** "Change corrections" leads here with the job's search in the address. It only fills the form. */
export function showNewCrawl() {
  document.title = "New crawl · fleet-crawler";
  const { start, query = "", limit = "" } = place();
  if (start && location.hash !== filledFor) {
    [form.elements.url.value, form.elements.query.value, byId("new-only").value] = [start, query, limit];
    asking?.abort();
    steps = [];
    showStep();
    say();
  }
  filledFor = location.hash;
}

const say = (tone, text) => show("new-status", text && h(`div.notice.${tone}`, text));

/** One thing at a time: a new preview takes the place of whatever is under way. */
async function working(text, work) {
  asking?.abort();
  const mine = (asking = new AbortController());
  say("calm", text);
  try {
    say("good", await work(mine.signal));
  } catch (error) {
    if (!mine.signal.aborted) say("bad", capitalised(error.message));
  } finally {
    if (asking === mine) asking = null;
  }
}

function showStep() {
  byId("new-result").hidden = !steps.length;
  byId("undo").hidden = !steps.at(-1)?.rules;
  if (steps.length) showPreview(steps.at(-1).preview, steps.map((step) => step.field));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = form.elements.url.value.trim();
  search = { url: /^[a-z][a-z0-9+.-]*:(?!\d)/i.test(typed) ? typed : `https://${typed}`, query: form.elements.query.value };
  steps = [];
  showStep();
  working("Reading a sample at the shop's own pace. This may take a minute…", async (signal) => {
    steps = [await send("preview", search, signal)];
    showStep();
    byId("preview-heading").focus();
    return steps[0].rules && "The corrections of this search's last crawl still hold.";
  });
});

/** Returns the lesson, which has a `problem` if the examples did not settle it. */
async function teach(field, examples, signal) {
  const { lesson, rules } = await send("teach", { ...search, rules: steps.at(-1).rules, field, examples }, signal);
  if (lesson.problem) return lesson;
  steps.push({ ...(await send("preview", { ...search, rules }, signal)), field: lesson.field });
  showStep();
  const others = lesson.pages.filter((page) => !page.is_example);
  const found = others.filter((page) => page.value != null).length;
  const reach = others.length ? `, which has a value on ${found} of ${counted(others.length, "other page")}` : "";
  say(found < others.length ? "warn" : "good", `Learnt “${lesson.field}”${reach}. Check the column below.`);
  return lesson;
}

byId("preview-products").addEventListener("click", ({ target }) => {
  const cell = target.closest("[data-field]");
  if (cell && !asking) askForExample(steps.at(-1).preview.products, Number(cell.value), cell.dataset.field, teach);
});

byId("add-column").addEventListener("click", () => asking || askForExample(steps.at(-1).preview.products, 0, "", teach));

byId("undo").addEventListener("click", () => {
  if (asking) return;
  working("Undoing…", async (signal) => {
    steps = steps.length > 1 ? steps.slice(0, -1) : [await send("preview", { ...search, rules: "" }, signal)];
    showStep();
    if (byId("undo").hidden) byId("add-column").focus();
    return steps[0].rules || steps.length > 1 ? "The last correction is undone." : "There are no corrections now.";
  });
});

byId("new-start").addEventListener("submit", (event) => {
  event.preventDefault();
  if (asking) return;
  working("Starting…", async (signal) => {
    const { job } = await send("crawl", { ...search, rules: steps.at(-1).rules, only: byId("new-only").value }, signal);
    steps = [];
    showStep();
    form.reset();
    filledFor = null;
    location.hash = linkTo({ job });
  });
});
