// Every page works without this file. It keeps one's place while htmx swaps pages.
"use strict";

const byId = (id) => document.getElementById(id);
const first = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

// Requests

const LONGEST_BRANCHES = 3500; // Proxies refuse long headers.

// The open branches outlive the tree, so that they are as they were on coming back from another page.
const branchesByCluster = new Map();
const clusterOf = (path) => new URL(path, location).pathname.split("/")[2];

function openBranches(path, trigger) {
  const known = branchesByCluster.get(clusterOf(path));
  if (known === undefined) return undefined;
  const branches = new URLSearchParams(known);
  const { branch, first: firstChild } = trigger?.dataset ?? {};
  if (branch !== undefined) {
    branches.delete(branch);
    if (firstChild) branches.append(branch, firstChild);
  }
  const deepestFirst = [...branches.keys()].filter((each) => each !== branch).sort((a, b) => b.length - a.length);
  for (const each of deepestFirst) {
    if (branches.toString().length > LONGEST_BRANCHES) branches.delete(each);
  }
  return branches.toString();
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const branches = openBranches(detail.path, detail.elt);
  if (branches !== undefined) detail.headers["X-Open-Branches"] = branches;
  // Signing in again in another tab replaces the token that this page's forms hold.
  const token = document.cookie.match(/(?:^|; )queueconf_csrf=(\w+)/);
  if (token && detail.verb === "post") detail.formData.set("csrfmiddlewaretoken", token[1]);
});

document.addEventListener("htmx:historyCacheMiss", ({ detail: { path, xhr } }) => {
  const branches = openBranches(path);
  if (branches !== undefined) xhr.setRequestHeader("X-Open-Branches", branches);
  xhr.addEventListener("error", () => location.reload());
  scrolled = scrolledByAddress.get(location.href) ?? new Map();
});
document.addEventListener("htmx:historyCacheMissLoadError", () => location.reload());

// While a form is on its way, a second click must neither send it again nor cut it off. A preview stores nothing.
let posting = false;
document.addEventListener("htmx:confirm", (event) => {
  if (posting) event.preventDefault();
});
document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (detail.requestConfig.verb !== "post" || detail.elt.matches("[data-preview]")) return;
  posting = true;
  detail.xhr.addEventListener("readystatechange", () => (posting = detail.xhr.readyState !== XMLHttpRequest.DONE));
});

// The second half of a double click may come after the reply, and land on whatever has taken the button's place.
// Touch screens do not count clicks, so there a quick one on the same spot counts if it means something else.
const DOUBLE_CLICK_MS = 500;
let lastClick = null;

document.addEventListener("click", (event) => {
  const control = event.target.closest("a, button");
  if (!event.detail) return; // A key, or a script.
  const click = { x: event.x, y: event.y, at: event.timeStamp, name: control?.name, value: control?.value, posts: control?.form?.method === "post" };
  const last = lastClick;
  const isQuick = last && click.at - last.at < DOUBLE_CLICK_MS && Math.hypot(click.x - last.x, click.y - last.y) < 5;
  const isSecond = event.detail > 1 || (isQuick && click.name === last.name && click.value !== last.value);
  if (control && isSecond && (click.posts || last?.posts)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastClick = click;
  }
}, true);

// A question from the server opens over the page. Its form repeats the request, and takes the files from here.

document.addEventListener("htmx:afterSwap", ({ detail: { target, requestConfig } }) => {
  if (target?.id !== "question") return;
  for (const input of all("#question [type=file]")) {
    const chosen = new DataTransfer();
    for (const file of requestConfig.formData.getAll(input.name)) chosen.items.add(file);
    input.files = chosen.files;
  }
  first("#question dialog").showModal();
});

// Failures. The page is left as it is, so that nothing typed is lost.

function showFailure(text, { signIn = false } = {}) {
  const failure = byId("failure");
  failure.querySelector("span").textContent = text;
  failure.querySelector("a").hidden = !signIn;
  failure.hidden = false;
  first("dialog[open]")?.close();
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

let scrolled = new Map();
const scrolledByAddress = new Map();
const placeOf = (pane) => `${pane.id} ${pane.dataset.keepsScroll}`;
const scrollPositions = () => new Map(all("[data-keeps-scroll]").map((pane) => [placeOf(pane), [pane.scrollLeft, pane.scrollTop]]));
let shownAddress = location.href;
let focusEditor = false;
let focusedIds = [];

document.addEventListener("scroll", () => scrolledByAddress.set(shownAddress, scrollPositions()), true);

document.addEventListener("htmx:beforeSwap", () => {
  scrolled = scrollPositions();
  // A control may be gone or disabled after its own action. Then the one that it names takes the focus, or its menu.
  const focused = document.activeElement;
  focusEditor ||= Boolean(focused.closest("#go"));
  focusedIds = focused.closest("#go") ? [] : [focused.id, focused.dataset.else, focused.closest("details")?.firstElementChild.id];
});

function restoreFocus() {
  const lost = () => document.activeElement === document.body || document.activeElement.disabled;
  const place = first("#outline [aria-current]") ?? first("main [aria-current]");
  for (const wanted of [...focusedIds.map(byId), first("main [aria-invalid]"), place]) {
    if (lost()) wanted?.focus({ preventScroll: true });
  }
}

// Tab passes the tree in one stop, and the arrows move within it.
function prepareTree() {
  if (!byId("outline")) return;
  branchesByCluster.set(clusterOf(location.href), byId("outline").dataset.branches);
  const stop = first("#outline a.queue:focus") ?? first("#outline [aria-current]") ?? first("#outline a.queue");
  for (const link of all("#outline a")) link.tabIndex = link === stop ? 0 : -1;
}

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
  for (const pane of all("[data-keeps-scroll]")) pane.scrollTo(...(scrolled.get(placeOf(pane)) ?? [0, 0]));
  shownAddress = location.href;
  prepareTree();
  if (detail.target && detail.target !== document.body) {
    focusEditor = false;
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
  // Whoever went somewhere is done with the box that took them there.
  if (document.activeElement.closest("#go")) document.activeElement.blur();
  restoreFocus();
  byId("announcer").textContent = all("[data-announce]").map((each) => each.textContent).join(" ");
});
document.addEventListener("DOMContentLoaded", () => {
  prepareTree();
  reveal();
});

// The simulator. Its sequence is still there after a look at its other pages, and a half-typed job after a click.

const sequences = new Map();
let halfTyped = [];

function rememberSequence() {
  const link = byId("view-simulate");
  if (link?.hasAttribute("aria-current")) sequences.set(link.pathname, location.search);
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.id === "view-simulate") detail.path = detail.elt.pathname + (sequences.get(detail.elt.pathname) ?? "");
});
document.addEventListener("htmx:beforeRequest", rememberSequence);
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isOwn = detail.requestConfig.elt.closest("#job");
  halfTyped = all("#job input[type=text]").filter((each) => !isOwn && each.value !== each.defaultValue);
});
document.addEventListener("htmx:afterSwap", () => {
  for (const { id, value } of halfTyped.splice(0)) if (byId(id)) byId(id).value = value;
});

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

// Clicks

document.addEventListener("click", ({ target }) => {
  for (const menu of all("details.menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
  if (!target.closest("#go")) byId("go-results")?.replaceChildren();
  if (target.matches("[data-dismiss]")) target.closest(".notice").hidden = true;
  if (target.matches("[data-close]")) target.closest("dialog").close();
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
