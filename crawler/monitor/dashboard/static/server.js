// Talks to the dashboard's server.

import { capitalised } from "./words.js";

const PATIENCE_MS = 120_000;
const SHOP_PATIENCE_MS = 660_000; // longer than that of children.py

export class Refusal extends Error {
  /** A status of 0 means that the server did not answer. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const keepToken = (token) => sessionStorage.setItem("token", token);

export const hasToken = () => sessionStorage.getItem("token") !== null;

async function request(path, query, method, read, more = {}) {
  const headers = { "Content-Type": "application/json" };
  if (hasToken()) {
    // A header holds bytes, so a token with other letters goes as UTF-8.
    const bytes = new TextEncoder().encode(sessionStorage.getItem("token"));
    headers.Authorization = `Bearer ${String.fromCharCode(...bytes)}`;
  }
  const options = { method, headers, signal: AbortSignal.timeout(PATIENCE_MS), ...more };
  const given = Object.entries(query).filter(([, value]) => value);
  try {
    const response = await fetch(`api/${path}?${new URLSearchParams(given)}`, options);
    if (!response.ok) throw new Refusal(response.status, await response.text());
    return await read(response);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(0, "the dashboard's server does not answer");
  }
}

export const ask = (path, query, method = "GET") => request(path, query, method, (response) => response.json());

/** For what has to ask a shop, and so may take minutes. The server stops the work if `signal` aborts. */
export const send = (path, body, signal) =>
  request(path, {}, "POST", (response) => response.json(), {
    body: JSON.stringify(body),
    signal: AbortSignal.any([signal, AbortSignal.timeout(SHOP_PATIENCE_MS)]),
  });

/** A plain link could not carry the token. */
export async function download(table, query) {
  const href = URL.createObjectURL(await request(`download/${table}`, query, "GET", (response) => response.blob()));
  Object.assign(document.createElement("a"), { href, download: `${query.job}-${table}.${query.format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), PATIENCE_MS);
}

/** An `ask` whose answer is null if a later question has been put meanwhile. */
export function latestOnly() {
  let asked = 0;
  return async (...question) => {
    const mine = ++asked;
    try {
      const answer = await ask(...question);
      return mine === asked ? answer : null;
    } catch (error) {
      if (mine === asked) throw error;
      return null;
    }
  };
}

/**
 * Returns a function to call at every beat, with the view's query, or with none to drop the one under way.
 * Each answer or error replaces the one before, so neither outlasts its cause.
 */
export function liveQuery(path, showAnswer, showMessage) {
  let pending, job;
  return async (query) => {
    const mine = JSON.stringify(query);
    if (mine === pending) return;
    pending = mine;
    if (!query) return;
    if (query.job !== job) showMessage("Reading…");
    job = query.job;
    const answer = await ask(path, query).catch((error) => error);
    if (mine !== pending) return;
    pending = undefined;
    if (answer instanceof Refusal) showMessage(capitalised(answer.message));
    else showAnswer(answer);
  };
}
