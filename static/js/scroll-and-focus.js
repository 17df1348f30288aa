// Keeps the user's place when htmx swaps the page: the scroll position of each pane, and the keyboard focus.

import { byId, find, findAll } from "./dom.js";
import { describeSpaces } from "./fields.js";
import { prepareTree } from "./tree.js";

// The address of the page on screen. After Back or Forward, `location` changes before the page does.
export let shownAddress = location.href;

// Scrolling. A pane keeps its position for as long as it shows the same subject, which `data-keeps-scroll` names.

const positionsByAddress = new Map();
let positionsToRestore = new Map();

const scrollingPanes = () => findAll("[data-keeps-scroll]");
const paneKey = (pane) => `${pane.id} ${pane.dataset.keepsScroll}`;

function scrollPositions() {
  return new Map(scrollingPanes().map((pane) => [paneKey(pane), [pane.scrollLeft, pane.scrollTop]]));
}

function restoreScrollPositions() {
  for (const pane of scrollingPanes()) {
    const [left, top] = positionsToRestore.get(paneKey(pane)) ?? [0, 0];
    pane.scrollTo(left, top);
  }
}

function centreIfOutOfView(row) {
  const list = row.closest(".scrolls");
  const rowBox = row.getBoundingClientRect();
  const listBox = list.getBoundingClientRect();
  if (rowBox.top < listBox.top || rowBox.bottom > listBox.bottom) {
    list.scrollTop += rowBox.top - listBox.top - listBox.height / 2;
  }
}

// Brings the selected rows into view, then whatever the page marks with `data-reveal`, then its last error.
function scrollToWhatMatters() {
  const queue = find("#outline [aria-current]") ?? find("#outline .dynamic");
  const submission = find("#submissions [aria-current]");
  if (queue) centreIfOutOfView(queue);
  if (submission) centreIfOutOfView(submission);
  find("[data-reveal]")?.scrollIntoView({ block: "nearest" });
  findAll(".form-error").at(-1)?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("scroll", () => positionsByAddress.set(shownAddress, scrollPositions()), { capture: true });

document.addEventListener("htmx:historyCacheMiss", () => {
  positionsToRestore = positionsByAddress.get(location.href) ?? new Map();
});

// Focus

let idsToFocus = [];
let shouldFocusEditor = false;

// Says whether the value editor on the next page takes the focus.
export function setFocusEditor(wanted) {
  shouldFocusEditor = wanted;
}

function rememberFocus() {
  const focused = document.activeElement;
  if (focused.closest("#go")) {
    shouldFocusEditor = true;
    idsToFocus = [];
  } else {
    // A control may be gone or disabled after its own action. Then the one in its `data-else` is next, or its menu.
    idsToFocus = [focused.id, focused.dataset.else, focused.closest("details")?.firstElementChild.id];
  }
}

function isFocusLost() {
  return document.activeElement === document.body || document.activeElement.disabled;
}

function restoreFocus() {
  const editor = find(".editor [data-shows-spaces]");
  if (shouldFocusEditor && editor) {
    editor.focus({ preventScroll: true });
    editor.select();
  }
  // Whoever went somewhere with the "Go to" box is done with it.
  if (document.activeElement.closest("#go")) document.activeElement.blur();

  const selected = find("#outline [aria-current]") ?? find("main [aria-current]");
  for (const candidate of [...idsToFocus.map(byId), find("main [aria-invalid]"), selected]) {
    if (isFocusLost()) candidate?.focus({ preventScroll: true });
  }
}

// Swaps

function setUpPage() {
  scrollToWhatMatters();
  findAll("[data-shows-spaces]").forEach(describeSpaces);
}

function announceNotices() {
  const notices = findAll("[data-announce]").map((notice) => notice.textContent);
  byId("announcer").textContent = notices.join(" ");
}

document.addEventListener("htmx:beforeSwap", () => {
  positionsToRestore = scrollPositions();
  rememberFocus();
});

document.addEventListener("htmx:afterSwap", ({ detail: { target } }) => {
  restoreScrollPositions();
  shownAddress = location.href;
  prepareTree();
  const isWholePage = !target || target === document.body;
  if (isWholePage) {
    setUpPage();
    restoreFocus();
    announceNotices();
  } else {
    byId("failure").hidden = true;
  }
  shouldFocusEditor = false;
});

document.addEventListener("DOMContentLoaded", () => {
  prepareTree();
  setUpPage();
});
