// Keeps the simulator's state while the user looks around.

import { byId, findAll } from "./dom.js";

// The sequence of jobs is in the query string. The "Step by step" link gets it back after a visit to another view.

const queryByPath = new Map();

document.addEventListener("htmx:beforeRequest", () => {
  const link = byId("view-simulate");
  if (link?.hasAttribute("aria-current")) queryByPath.set(link.pathname, location.search);
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const link = detail.elt;
  if (link.id === "view-simulate") detail.path = link.pathname + (queryByPath.get(link.pathname) ?? "");
});

// A half-typed job survives a click elsewhere on the page.

let halfTypedFields = [];

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isJobSubmitted = detail.requestConfig.elt.closest("#job");
  const fields = isJobSubmitted ? [] : findAll("#job input[type=text]");
  halfTypedFields = fields.filter((field) => field.value !== field.defaultValue);
});

document.addEventListener("htmx:afterSwap", () => {
  for (const oldField of halfTypedFields) {
    const newField = byId(oldField.id);
    if (newField) newField.value = oldField.value;
  }
  halfTypedFields = [];
});
