// Typed text is never dropped unasked. It is put back where the next page has the same field, and otherwise we ask.
// This holds for every form that posts, with no markup. It uses the helpers of app.js.
"use strict";

const TEXT_FIELDS = "textarea, input:not([type]), input:is([type=text], [type=number], [type=email], [type=url])";
// Buttons that send their form, but make no use of what was typed in it.
const DROPS_TYPING = "[name=clear], [name=remove][value=yes], [name=restore], [name=choice], [data-drops-typing]";
// The parts of an address, and the hidden fields, that do not say what a form is about.
const INCIDENTAL = ["find", "show", "under", "kind", "columns", "sort", "order", "page", "tab", "csrfmiddlewaretoken", "seen", "seen-base", "next"];

const fieldsOf = (form) => [...form.querySelectorAll(TEXT_FIELDS)];
const isTyped = (field) => field.value !== (field.matches("input") ? field.defaultValue.replace(/[\r\n]/g, "") : field.defaultValue);
// Not those that sign in, which the browser may have filled in itself.
const postingForms = (page) => [...page.querySelectorAll("form[method=post]:not([hx-boost=false])")];

// Forms that the server sent back unsaved, as after a refusal. Their text no longer differs from their markup.
const sentBack = new WeakSet();
const typedIn = (form) => fieldsOf(form).filter((field) => sentBack.has(form) || isTyped(field));
const isUnsaved = (form) => typedIn(form).length > 0;
const unsavedForms = () => postingForms(document).filter(isUnsaved);

function mayDrop(forms) {
  if (!forms.length) return true;
  const typed = forms.flatMap(fieldsOf).filter(isTyped);
  const labels = new Set(typed.map((field) => (field.labels[0]?.textContent ?? field.ariaLabel)?.trim()).filter(Boolean));
  const where = labels.size ? ` in “${[...labels].slice(0, 3).join("”, “")}”` : "";
  return confirm(`What you typed${where} is not saved. Drop it?`);
}

function subjectOf(form) {
  const address = new URL(form.getAttribute("action") ?? "", location);
  const hidden = [...form.querySelectorAll("[type=hidden]")].map(({ name, value }) => [name, value]);
  // An editor is the same one on the latest revision and in a draft.
  const path = form.elements.form ? address.pathname.replace(/\/(latest|changes\/\d+)\//, "/") : address.pathname;
  return JSON.stringify([path, [...address.searchParams, ...hidden].filter(([name]) => !INCIDENTAL.includes(name))]);
}

// The field of another page that edits the same thing, and starts from the same text.
function twinOf(field, page) {
  const subject = subjectOf(field.form);
  const form = postingForms(page).find((each) => subjectOf(each) === subject);
  const twin = form && fieldsOf(form).find((each) => each.name === field.name);
  return sentBack.has(field.form) || twin?.defaultValue === field.defaultValue ? twin : undefined;
}

// A post cannot be taken back, so it asks before it is sent. `data-stays` marks one that returns to the same page.

let sent = { form: null, button: null, dropped: [] };

document.addEventListener("htmx:confirm", (event) => {
  const { elt, verb, target, triggeringEvent } = event.detail;
  if (event.defaultPrevented || verb !== "post" || target !== document.body || elt.closest("#question")) return;
  const [form, button] = [elt.closest("form"), triggeringEvent?.submitter];
  const stays = form.matches("[data-stays]") || button?.matches("[data-stays]");
  const dropped = unsavedForms().filter((each) => (each === form ? button?.matches(DROPS_TYPING) : !stays));
  // A part of the form that only its own button makes use of.
  const apart = [...form.querySelectorAll("[data-apart]")].filter((part) => !part.contains(button) && isUnsaved(part));
  if (mayDrop([...dropped, ...apart])) sent = { form, button, dropped };
  else event.preventDefault();
});

// Everything else asks once the reply shows that the text would go.

let afterSwap = null;

function isReplaced(form, { target, requestConfig }) {
  const others = requestConfig.elt.closest("[hx-select-oob]")?.getAttribute("hx-select-oob");
  return target.contains(form) || Boolean(others && form.closest(others));
}

document.addEventListener("htmx:beforeSwap", (event) => {
  const { shouldSwap, serverResponse, requestConfig, target, xhr } = event.detail;
  const { form: own, dropped } = requestConfig.verb === "post" && target === document.body ? sent : { dropped: [] };
  const replaced = unsavedForms().filter((form) => !dropped.includes(form) && isReplaced(form, event.detail));
  // A post that is not redirected was refused, or was a step such as filling in shares.
  const isSentBack = Boolean(own) && xhr.getResponseHeader("HX-Push-Url") === "false";
  if (!shouldSwap || (!replaced.length && !isSentBack)) return;

  const page = new DOMParser().parseFromString(serverResponse, "text/html");
  const isOwnDealtWith = isSentBack || !page.querySelector(".notice.error[data-announce]");
  const others = replaced.filter((form) => form !== own || !isOwnDealtWith);
  const cancelled = requestConfig.elt.closest("[data-cancel]")?.closest("form");
  const lost = others.filter((form) => form === cancelled || typedIn(form).some((field) => !twinOf(field, page)));
  const holder = isSentBack ? holderOf(sent, page, xhr.status) : -1;
  if (isSentBack && holder < 0 && xhr.status === 422 && replaced.includes(own)) lost.push(own);
  if (!mayDrop(lost)) {
    event.preventDefault();
    first("dialog[open]")?.close();
    return;
  }
  const kept = others.filter((form) => !lost.includes(form)).flatMap(typedIn);
  afterSwap = () => {
    for (const field of kept) {
      const twin = twinOf(field, document);
      if (twin) twin.value = field.value;
      twin?.closest("details:not(.menu)")?.setAttribute("open", "");
    }
    if (holder >= 0) sentBack.add(postingForms(document)[holder]);
  };
});

// The index of the page's form that holds what was sent and is still to be saved, or -1.
function holderOf({ form, button }, page, status) {
  const forms = postingForms(page);
  if (status === 200 && form.elements.seen) {
    // A step of an editor. A named button fills something in, unless it turns the page.
    const isAltered = isUnsaved(form) || (button?.name && button.name !== "turn");
    return isAltered ? forms.findIndex((each) => each.closest("main") && each.elements.seen && fieldsOf(each).length) : -1;
  }
  const texts = typedIn(form).map((field) => field.value.trim());
  const holds = (each) => fieldsOf(each).some((field) => texts.includes(field.value.trim()));
  const same = forms.findIndex((each) => subjectOf(each) === subjectOf(form) && holds(each));
  // The text may come back in another form, as when its key was removed in another tab.
  return same >= 0 || !texts.every(Boolean) ? same : forms.findIndex(holds);
}

document.addEventListener("htmx:afterSwap", () => {
  afterSwap?.();
  afterSwap = null;
}, true);

// The table's ticks are work too, until an edit has used them.
const TICKS = ".sheet-form :is([name=queue], #all)";
let hasTicked = false;
document.addEventListener("change", ({ target }) => (hasTicked ||= target.matches(TICKS)));
document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target === document.body && first(".notice.success")) hasTicked = false;
});
const hasUnusedTicks = () => hasTicked && Boolean(first(`${TICKS}:checked`));
const hasWork = () => unsavedForms().length > 0 || hasUnusedTicks();

// Back and Forward have changed the address already, so staying puts it back.
let isLeaving = false;
document.addEventListener("htmx:historyCacheMiss", (event) => {
  isLeaving = mayDrop(unsavedForms()) && (!hasUnusedTicks() || confirm("Leave this page and drop your ticks?"));
  if (isLeaving) return;
  event.preventDefault();
  history.pushState({ htmx: true }, "", shownAddress);
});
document.addEventListener("htmx:historyRestore", () => (isLeaving = false));

addEventListener("beforeunload", (event) => {
  if (!isLeaving && hasWork()) event.preventDefault();
});

// The browser would ask before a download too, which drops nothing.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a:not([href^='#'])");
  if (link?.closest("[hx-boost=false]") && hasWork()) link.target = "_blank";
});
