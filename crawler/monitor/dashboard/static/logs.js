// The job's warnings and errors, the newest first.

import { h, nothing, show } from "./dom.js";
import { controls } from "./place.js";
import { liveQuery } from "./server.js";
import { clock, day } from "./words.js";

const readControls = controls("log-controls");
const renew = liveQuery("logs", showLines, (message) => show("log-lines", nothing(message)));

export const showLogs = (job) => renew({ job, ...readControls() });

function showLines({ lines, more }) {
  const { q, level } = readControls();
  const none = q || level ? "No line matches." : "No worker of this job has logged a warning or an error.";
  show("log-lines", lines.length ? lines.map(row) : nothing(none), more && nothing("Search to reach older lines."));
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
