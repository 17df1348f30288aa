// Tells which forms hold unsaved text, and finds the same form or field on another page.

import { findAll } from "./dom.js";

const TEXT_FIELDS = "textarea, input:not([type]), input:is([type=text], [type=number], [type=email], [type=url])";

// The query parameters and hidden fields that do not say what a form edits.
const INCIDENTAL_NAMES = [
  "find", "show", "under", "kind", "columns", "sort", "order", "page", "tab",
  "csrfmiddlewaretoken", "seen", "seen-base", "next",
];

// Forms that the server sent back unsaved, as after a refusal. Their text no longer differs from their markup.
export const returnedForms = new WeakSet();

// Leaves out the forms that sign in, which the browser may have filled in by itself.
export function postForms(page) {
  return findAll("form[method=post]:not([hx-boost=false])", page);
}

export function textFields(form) {
  return findAll(TEXT_FIELDS, form);
}

function isEdited(field) {
  // The browser drops line breaks from the value of an <input>.
  const original = field.matches("input") ? field.defaultValue.replace(/[\r\n]/g, "") : field.defaultValue;
  return field.value !== original;
}

export function unsavedFields(form) {
  return returnedForms.has(form) ? textFields(form) : textFields(form).filter(isEdited);
}

export function isUnsaved(form) {
  return unsavedFields(form).length > 0;
}

export function unsavedForms() {
  return postForms(document).filter(isUnsaved);
}

function labelOf(field) {
  const label = field.labels[0]?.textContent ?? field.ariaLabel;
  return label?.trim();
}

// Asks the user whether the text in these forms may be dropped. With no forms, the answer is yes.
export function confirmDropping(forms) {
  if (!forms.length) return true;
  const labels = forms.flatMap(textFields).filter(isEdited).map(labelOf).filter(Boolean);
  const quoted = [...new Set(labels)].slice(0, 3).map((label) => `“${label}”`);
  const where = quoted.length ? ` in ${quoted.join(", ")}` : "";
  return confirm(`What you typed${where} is not saved. Drop it?`);
}

// Returns a key that is equal for two forms that edit the same thing.
export function formKey(form) {
  const action = new URL(form.getAttribute("action") ?? "", location);
  let path = action.pathname;
  // An editor, which has a field named "form", is the same one on the latest revision and in a draft.
  if (form.elements.form) path = path.replace(/\/(latest|changes\/\d+)\//, "/");

  const hiddenFields = findAll("[type=hidden]", form).map(({ name, value }) => [name, value]);
  const parameters = [...action.searchParams, ...hiddenFields].filter(([name]) => !INCIDENTAL_NAMES.includes(name));
  return JSON.stringify([path, parameters]);
}

// Returns the field of `page` that edits the same thing as `field` and starts from the same text, if there is one.
export function matchingField(field, page) {
  const key = formKey(field.form);
  const form = postForms(page).find((candidate) => formKey(candidate) === key);
  if (!form) return undefined;

  const match = textFields(form).find((candidate) => candidate.name === field.name);
  const startsAlike = match?.defaultValue === field.defaultValue;
  return startsAlike || returnedForms.has(field.form) ? match : undefined;
}
