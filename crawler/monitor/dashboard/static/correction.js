// The dialog that asks for one product's right value, and for a second one if that does not settle it.

import { byId, h, show, webLink } from "./dom.js";
import { cellText, heading } from "./preview.js";
import { capitalised } from "./words.js";

const dialog = byId("correction");
const [name, value] = [byId("correction-name"), byId("correction-value")];
let open; // the question that the dialog stands for

/** With no `field` it asks for a new column. `teach` is given the field, the examples and a signal. */
export function askForExample(products, row, field, teach) {
  open = { products, field, teach, examples: [], asking: null };
  show("correction-heading", field ? `Correct “${heading(field)}”` : "Add a column");
  show("correction-status");
  byId("correction-naming").hidden = Boolean(field);
  name.required = !field;
  name.value = "";
  showPage(products[row].url);
  dialog.showModal();
  (field ? value : name).focus();
}

function showPage(url) {
  const product = open.products.find((each) => each.url === url);
  const labelled = product?.labelled ?? [];
  open.url = url;
  value.value = "";
  show("correction-page", "On ", webLink("a", url, product?.name ?? url), product && open.field && `, it is now ${cellText(product, open.field)}`);
  byId("correction-choosing").hidden = !labelled.length;
  show("correction-choices", labelled.map((each) => h("button", { type: "button", value: each.value, "data-label": each.label }, h("small", each.label), h("bdi", each.value))));
}

const say = (tone, text) => show("correction-status", h(`div.notice.${tone}`, text));

async function submit() {
  const question = open;
  if (question.asking) return;
  question.asking = new AbortController();
  say("calm", "Trying it on other pages of the shop…");
  const examples = [...question.examples, { url: question.url, value: value.value }];
  try {
    const lesson = await question.teach(question.field || name.value, examples, question.asking.signal);
    if (!lesson.problem) return dialog.close();
    if (lesson.second_example) {
      question.examples = examples.filter((each) => each.url !== lesson.second_example);
      showPage(lesson.second_example);
    }
    say("warn", `${capitalised(lesson.problem)}.${lesson.second_example ? " Give the value on the linked page as a second example." : ""}`);
    value.focus();
  } catch (error) {
    if (!question.asking.signal.aborted) say("bad", capitalised(error.message));
  } finally {
    question.asking = null;
  }
}

byId("correction-form").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});

byId("correction-choices").addEventListener("click", ({ target }) => {
  const choice = target.closest("button");
  if (!choice) return;
  value.value = choice.value;
  // A name that the user has typed stays.
  if (!name.value || name.value === open.label) name.value = open.label = choice.dataset.label;
  byId("correction-submit").focus();
});

byId("correction-cancel").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => dialog.open || open.asking?.abort());
