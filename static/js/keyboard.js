// Handles keyboard shortcuts. Everything that they do can also be done with a link or a button.
// Each function that takes the event returns whether it used the key, so that the browser does not use it too.

import { byId, find, findAll } from "./dom.js";

// Up and Down move the focus along `items`. Home and End jump to its ends, except in a text box.
function moveAlong(event, items) {
  const current = items.indexOf(event.target);
  const indexByKey = { ArrowDown: current + 1, ArrowUp: current - 1 };
  if (!event.target.matches("input")) {
    indexByKey.Home = 0;
    indexByKey.End = items.length - 1;
  }
  const index = indexByKey[event.key];
  items[index]?.focus();
  return index !== undefined;
}

// Right opens a branch or enters it, and Left closes it or goes to the parent. The search box is above the first row.
function moveInTree(event) {
  const { key, target } = event;
  const links = findAll("#outline a:is(.queue, .more)");
  const row = target.closest("li");
  const toggle = row?.querySelector("a.toggle");
  const isOpen = toggle?.getAttribute("aria-expanded") === "true";

  if (row && key === "ArrowRight") {
    if (isOpen) links[links.indexOf(target) + 1].focus();
    else toggle?.click();
    return true;
  }
  if (row && key === "ArrowLeft") {
    if (isOpen) toggle.click();
    else links.find((link) => link.title === target.dataset.parent)?.focus();
    return true;
  }
  if (row && key === "Home") return moveAlong(event, links);
  return moveAlong(event, [byId("find"), ...links]);
}

function undoOrRedo(event) {
  const button = byId(event.shiftKey ? "redo" : "undo");
  if (button && !event.repeat) button.click();
  return Boolean(button);
}

// Closes the open menu, or else clears the "Go to" box, or else cancels the form that has the focus.
function cancel(focused) {
  const menu = find("details.menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (focused.closest("#go")) {
    byId("go-to").value = "";
    byId("go-results").replaceChildren();
    (find("#outline [aria-current]") ?? byId("go-to")).focus();
  } else {
    focused.closest("form")?.querySelector("[data-cancel]")?.click();
  }
}

function handleKey(event) {
  const { key, target } = event;
  const isTyping = target.matches("input:not([type=checkbox]), textarea, select");

  // An Enter that is held down presses its button once.
  if (event.repeat && key === "Enter" && !target.matches("textarea")) return true;
  if (event.altKey || target.closest("dialog")) return false;
  if (event.ctrlKey || event.metaKey) return !isTyping && key.toLowerCase() === "z" && undoOrRedo(event);
  if (key === "Escape") {
    cancel(target);
    return false;
  }
  if (key === "/" && !isTyping && byId("go-to")) {
    byId("go-to").focus();
    byId("go-to").select();
    return true;
  }

  if (target.closest("#go")) return moveAlong(event, findAll("#go-to, #go-results a"));
  if (target.matches("#outline a") || (target.id === "find" && byId("outline"))) return moveInTree(event);
  if (target.matches("tr.value th a")) return moveAlong(event, findAll("tr.value th a"));
  const menu = target.closest("details.menu[open]");
  if (menu && !isTyping) return moveAlong(event, findAll("summary, a, button", menu));
  return false;
}

document.addEventListener("keydown", (event) => {
  if (handleKey(event)) event.preventDefault();
});
