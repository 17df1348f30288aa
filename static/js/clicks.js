// Handles the clicks that need no server: closing menus, notices and dialogs, copying, and opening a row.

import { byId, findAll } from "./dom.js";
import { setFocusEditor } from "./scroll-and-focus.js";

function closePopupsOutside(clicked) {
  for (const menu of findAll("details.menu[open]")) {
    if (!menu.contains(clicked)) menu.open = false;
  }
  if (!clicked.closest("#go")) byId("go-results")?.replaceChildren();
}

async function copyField(button) {
  const field = byId(button.dataset.copy);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  } catch {
    // There is no clipboard without HTTPS. The text is selected, so the user can copy it.
  }
}

// A click anywhere in a value's row opens it, unless the click selected text. One on the value focuses its editor too.
function openValueRow(clicked) {
  const row = clicked.closest("tr.value");
  if (!row || clicked.closest("a") || !getSelection().isCollapsed) return;
  setFocusEditor(clicked.closest("td") === row.cells[1]);
  row.querySelector("a").click();
}

document.addEventListener("click", ({ target }) => {
  closePopupsOutside(target);
  if (target.matches("[data-dismiss]")) target.closest(".notice").hidden = true;
  if (target.matches("[data-close]")) target.closest("dialog").close();
  if (target.matches("[data-copy]")) copyField(target);
  openValueRow(target);
});
