// Every page works without this file. It adds keys, and keeps one's place while htmx swaps pages.
"use strict";

const byId = (id) => document.getElementById(id);
const first = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

// Requests

const LONGEST_BRANCHES = 3500; // Proxies refuse long headers.

function openBranches(trigger) {
  const branches = new URLSearchParams(byId("outline").dataset.branches);
  const { branch, first: firstChild } = trigger.dataset;
  if (branch !== undefined) {
    branches.delete(branch);
    if (firstChild) branches.append(branch, firstChild);
  }
  const deepestFirst = [...branches.keys()].filter((path) => path !== branch).sort((a, b) => b.length - a.length);
  for (const path of deepestFirst) {
    if (branches.toString().length > LONGEST_BRANCHES) branches.delete(path);
  }
  return branches.toString();
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (byId("outline")) detail.headers["X-Open-Branches"] = openBranches(detail.elt);
  // Signing in again in another tab replaces the token that this page's forms hold.
  const token = document.cookie.match(/(?:^|; )queueconf_csrf=(\w+)/);
  if (token && detail.verb === "post") detail.formData.set("csrfmiddlewaretoken", token[1]);
});

// While a form is on its way, a second click must neither send it again nor cut it off.
let posting = false;
document.addEventListener("htmx:confirm", (event) => {
  if (posting) event.preventDefault();
});
document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (detail.requestConfig.verb !== "post") return;
  posting = true;
  detail.xhr.addEventListener("readystatechange", () => (posting = detail.xhr.readyState !== XMLHttpRequest.DONE));
});

// Failures. The page is left as it is, so that nothing typed is lost.

function showFailure(text, { signIn = false } = {}) {
  const failure = byId("failure");
  failure.querySelector("span").textContent = text;
  failure.querySelector("a").hidden = !signIn;
  failure.hidden = false;
}

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  if (xhr.status === 401) {
    showFailure("Your sign-in has expired. What you typed is still here: sign in, then try again.", { signIn: true });
    return;
  }
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  const explanation = page.querySelector("[data-explanation]")?.textContent ?? `The server answered ${xhr.status}.`;
  showFailure(`That did not work. ${explanation} What you typed is still here.`);
});
document.addEventListener("htmx:sendError", () => {
  showFailure("The server cannot be reached. What you typed is still here, so try again in a moment.");
});

// Keeping one's place. A pane keeps its scroll position for as long as it shows the same subject.

const scrolled = new Map();
const placeOf = (pane) => `${pane.id} ${pane.dataset.keepsScroll}`;
let focusEditor = false;

document.addEventListener("htmx:beforeSwap", () => {
  scrolled.clear();
  for (const pane of all("[data-keeps-scroll]")) scrolled.set(placeOf(pane), pane.scrollTop);
});

function reveal() {
  for (const current of [first("#outline [aria-current]") ?? first("#outline .dynamic"), first("#submissions [aria-current]")]) {
    if (!current) continue;
    const list = current.closest(".scrolls");
    const [row, frame] = [current.getBoundingClientRect(), list.getBoundingClientRect()];
    if (row.top < frame.top || row.bottom > frame.bottom) list.scrollTop += row.top - frame.top - frame.height / 2;
  }
  for (const wanted of [first("[data-reveal]"), all(".form-error").at(-1)]) wanted?.scrollIntoView({ block: "nearest" });
  all("[data-shows-spaces]").forEach(describeSpaces);
}

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  for (const pane of all("[data-keeps-scroll]")) pane.scrollTop = scrolled.get(placeOf(pane)) ?? 0;
  if (detail.target !== document.body) {
    byId("failure").hidden = true;
    return;
  }
  reveal();
  const editor = first(".editor [data-shows-spaces]");
  if (focusEditor && editor) {
    editor.focus({ preventScroll: true });
    editor.select();
  }
  focusEditor = false;
  byId("announcer").textContent = all("[data-announce]").map((each) => each.textContent).join(" ");
});
document.addEventListener("DOMContentLoaded", reveal);

// Fields

function describeSpaces(input) {
  const text = input.value;
  let note = "";
  if (/^ +$/.test(text)) note = text.length === 1 ? "The value is one space." : `The value is ${text.length} spaces.`;
  else if (text.startsWith(" ") && text.endsWith(" ")) note = "The value starts and ends with a space.";
  else if (text.startsWith(" ")) note = "The value starts with a space.";
  else if (text.endsWith(" ")) note = "The value ends with a space.";
  first(`[data-spaces-of="${input.id}"]`).textContent = note;
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-shows-spaces]")) describeSpaces(target);
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-max-bytes]")) return;
  const limit = Number(target.dataset.maxBytes);
  const large = [...target.files].find((file) => file.size > limit);
  target.setCustomValidity(large ? `${large.name} is larger than the limit of ${limit >> 20} MB.` : "");
  if (large) target.reportValidity();
});

// Clicks and keys

document.addEventListener("click", ({ target }) => {
  for (const menu of all("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  }
  if (target.matches("[data-dismiss]")) target.closest(".notice").hidden = true;
  if (target.matches("[data-copy]")) {
    const source = byId(target.dataset.copy);
    source.select();
    navigator.clipboard?.writeText(source.value).then(() => (target.textContent = "Copied"), () => {});
  }
  // The whole row opens its chain, unless the click was to select text. On the value, it goes on to the editor.
  const row = target.closest("tr.value");
  if (row && !target.closest("a") && getSelection().isCollapsed) {
    focusEditor = target.closest("td") === row.cells[1];
    row.querySelector("a").click();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    for (const menu of all("details.menu[open]")) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  }
  const typing = event.target.matches("input, textarea, select");
  if (event.key === "/" && !typing && !event.ctrlKey && !event.metaKey && byId("find")) {
    event.preventDefault();
    byId("find").focus();
    byId("find").select();
  }
});
