// The job's warnings and errors, the newest first.

import { byId, h, nothing, show, whenTyped } from "./dom.js";
import { latestOnly } from "./server.js";
import { capitalised, clock, day } from "./words.js";

const ask = latestOnly();
let job;

export async function showLogs(ofJob) {
  job = ofJob;
  const [q, level] = [byId("log-search").value, byId("log-level").value];
  try {
    const answer = await ask("logs", { job, q, level });
    if (!answer) return;
    const none = q || level === "error" ? "No line matches." : "No worker of this job has logged a warning or an error.";
    show(
      "log-lines",
      answer.lines.length ? answer.lines.map(row) : nothing(none),
      answer.more && nothing("Search to reach older lines."),
    );
  } catch (error) {
    show("log-lines", nothing(capitalised(error.message)));
  }
}

const row = (line) =>
  h(
    "div.line",
    h("time.dim", `${day(line.time)} ${clock(line.time)}`),
    h("span", h(`span.tag.${line.level === "WARNING" ? "warn" : "bad"}`, line.level.toLowerCase())),
    h(
      "div.wraps",
      line.message,
      line.url && !line.message.includes(line.url) && h("small", line.url),
      line.traceback && h("pre", line.traceback),
    ),
    h("code.dim", line.worker),
  );

whenTyped("log-search", () => showLogs(job));
byId("log-level").addEventListener("change", () => showLogs(job));
