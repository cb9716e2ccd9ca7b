// Which runs are compared, and why they may have missed changes. Products and Changes both say it.

import { h } from "./dom.js";
import { date, number } from "./words.js";

const SEARCHES_NAMED = 5;

function compared({ start_url: url, latest, earlier, first }, _, searches) {
  const against = earlier ? `, against that of ${date(earlier)}` : first ? `, against the first, of ${date(first)}` : " has no earlier one to be compared with";
  return h("p.dim.wraps", searches.length > 1 && url && `${url}: `, `The run of ${date(latest)}${against}.`);
}

export const aboutPeriod = ({ searches, troubles, vanished_unknown: vanishedUnknown }) => [
  searches.slice(-SEARCHES_NAMED).map(compared),
  searches.length > SEARCHES_NAMED && h("p.dim", `And ${number(searches.length - SEARCHES_NAMED)} more searches.`),
  vanishedUnknown && h("p.dim", `Whether products have vanished is unknown, since ${vanishedUnknown}.`),
  troubles.map(({ run, reason }) => h("div.notice.warn", `The run of ${date(run)} may have missed changes: ${reason}.`)),
];

/** Why an empty list proves nothing, if it does not. */
export const whyUnknown = ({ searches, has_evidence: hasEvidence }) =>
  !searches.length ? "The job has had no run in that time." : hasEvidence ? null : "These runs cannot tell what has changed.";
