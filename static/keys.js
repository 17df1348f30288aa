// The keyboard. Every action here is also a link or a button. It uses the helpers of app.js.
"use strict";

// Moves the focus along a list. Returns whether the key was one that does.
function step(event, items) {
  const at = items.indexOf(event.target);
  const ends = event.target.matches("input") ? {} : { Home: 0, End: items.length - 1 };
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, ...ends }[event.key];
  items[to]?.focus();
  return to !== undefined;
}

function inTree(event) {
  const row = event.target.closest("li");
  const toggle = row?.querySelector("a.toggle");
  const isOpen = toggle?.getAttribute("aria-expanded") === "true";
  const rows = all("#outline a:is(.queue, .more)");
  if (row && event.key === "ArrowRight") {
    if (isOpen) rows[rows.indexOf(event.target) + 1].focus();
    else toggle?.click();
  } else if (row && event.key === "ArrowLeft") {
    if (isOpen) toggle.click();
    else rows.find((each) => each.title === event.target.dataset.parent)?.focus();
  } else {
    return step(event, [byId("find"), ...rows].slice(event.key === "Home" && row ? 1 : 0));
  }
  return true;
}

function escape(event) {
  const menu = first("details.menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (event.target.closest("#go")) {
    byId("go-to").value = "";
    byId("go-results").replaceChildren();
    (first("#outline [aria-current]") ?? byId("go-to")).focus();
  } else {
    event.target.closest("form")?.querySelector("[data-cancel]")?.click();
  }
  return false;
}

function handled(event) {
  const { key, target } = event;
  const typing = target.matches("input:not([type=checkbox]), textarea, select");
  // A key that is held down presses its button once.
  if (event.repeat && key === "Enter" && !target.matches("textarea")) return true;
  if (event.altKey || target.closest("dialog")) return false;
  if (event.ctrlKey || event.metaKey) {
    const button = !typing && key.toLowerCase() === "z" && byId(event.shiftKey ? "redo" : "undo");
    if (button && !event.repeat) button.click();
    return Boolean(button);
  }
  if (key === "Escape") return escape(event);
  if (key === "/" && !typing && byId("go-to")) {
    byId("go-to").focus();
    byId("go-to").select();
    return true;
  }
  if (target.closest("#go")) return step(event, all("#go-to, #go-results a"));
  if (target.matches("#outline a") || (target.id === "find" && byId("outline"))) return inTree(event);
  if (target.matches("tr.value th a")) return step(event, all("tr.value th a"));
  const menu = target.closest("details.menu[open]");
  return Boolean(menu) && !typing && step(event, [...menu.querySelectorAll("summary, a, button")]);
}

document.addEventListener("keydown", (event) => {
  if (handled(event)) event.preventDefault();
});
