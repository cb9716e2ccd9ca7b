// Talks to the dashboard's server, and keeps the page's place in its address.

export class Refusal extends Error {
  /** A status of 0 means that the server did not answer. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const keepToken = (token) => sessionStorage.setItem("token", token);

export const hasToken = () => sessionStorage.getItem("token") !== null;

export async function ask(path, query, method = "GET") {
  const headers = { "Content-Type": "application/json" };
  if (hasToken()) {
    // A header holds bytes, so a token with other letters goes as UTF-8.
    const bytes = new TextEncoder().encode(sessionStorage.getItem("token"));
    headers.Authorization = `Bearer ${String.fromCharCode(...bytes)}`;
  }
  const options = { method, headers, signal: AbortSignal.timeout(60_000) };
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, options).catch(() => {
    throw new Refusal(0, "the dashboard's server does not answer");
  });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response.json();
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

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const linkTo = (where) => `#${new URLSearchParams(where)}`;
