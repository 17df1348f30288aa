// Asks before Back, Forward, a reload or closing the tab drops unsaved work.
// That is typed text, and the queues ticked in the table until an edit has used them.

import { find } from "./dom.js";
import { confirmDropping, unsavedForms } from "./forms.js";
import { shownAddress } from "./scroll-and-focus.js";

const TICK_BOXES = ".sheet-form :is([name=queue], #all)";

let hasTicked = false;
let hasAgreedToLeave = false;

function hasUnusedTicks() {
  return hasTicked && Boolean(find(`${TICK_BOXES}:checked`));
}

function hasUnsavedWork() {
  return unsavedForms().length > 0 || hasUnusedTicks();
}

function confirmLeaving() {
  if (!confirmDropping(unsavedForms())) return false;
  return !hasUnusedTicks() || confirm("Leave this page and drop your ticks?");
}

document.addEventListener("change", ({ target }) => {
  if (target.matches(TICK_BOXES)) hasTicked = true;
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target === document.body && find(".notice.success")) hasTicked = false;
});

// Back and Forward have changed the address already, so staying has to put it back.
document.addEventListener("htmx:historyCacheMiss", (event) => {
  hasAgreedToLeave = confirmLeaving();
  if (hasAgreedToLeave) return;
  event.preventDefault();
  history.pushState({ htmx: true }, "", shownAddress);
});

document.addEventListener("htmx:historyRestore", () => {
  hasAgreedToLeave = false;
});

addEventListener("beforeunload", (event) => {
  if (!hasAgreedToLeave && hasUnsavedWork()) event.preventDefault();
});

// The browser would ask before a download too, though that drops nothing. In a new tab it does not ask.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a:not([href^='#'])");
  if (link?.closest("[hx-boost=false]") && hasUnsavedWork()) link.target = "_blank";
});
