// The job, the view and its controls live in the page's address, so a reload, Back and a copied link keep them.

import { byId } from "./dom.js";

const TYPING_MS = 200;

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const linkTo = (where) => `#${new URLSearchParams(Object.entries(where).filter(([, value]) => value))}`;

/** Changes the address without a step in the history. */
export function adjust(changes) {
  history.replaceState(null, "", linkTo({ ...place(), ...changes }));
  dispatchEvent(new Event("hashchange"));
}

/** Ties a form's fields to the address. Returns a function that fills them from it, and gives their values. */
export function controls(id) {
  const form = byId(id);
  const values = () => Object.fromEntries(new FormData(form));
  let timer;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    clearTimeout(timer);
    const settle = () => {
      timer = null;
      adjust({ ...values(), rows: "" });
    };
    if (target.matches("input")) timer = setTimeout(settle, TYPING_MS);
    else settle();
  });
  return () => {
    for (const field of timer ? [] : form.querySelectorAll("[name]")) {
      const wanted = place()[field.name] ?? "";
      if (field.value !== wanted) field.value = wanted;
    }
    return values();
  };
}

// "Show more" raises a count in the address, so that every refresh renews all that is shown.
addEventListener("click", ({ target }) => {
  const button = target.closest("[data-more]");
  if (button) adjust({ [button.dataset.more]: button.value });
});
