// Makes sure that an htmx request never drops typed text without asking.
// The text is put back if the next page has the same field. Otherwise the user is asked.
//
// This covers every form that posts. A template can refine it with these attributes:
//   data-stays         on a form or a button whose post returns to the same page
//   data-drops-typing  on a button that sends its form but makes no use of the text in it
//   data-apart         on a part of a form that only the button inside it makes use of
//   data-cancel        on a link that gives up its form

import { find, findAll, parsePage } from "./dom.js";
import {
  confirmDropping,
  formKey,
  isUnsaved,
  matchingField,
  postForms,
  returnedForms,
  textFields,
  unsavedFields,
  unsavedForms,
} from "./forms.js";

const DROPS_TYPING = "[name=clear], [name=remove][value=yes], [name=restore], [name=choice], [data-drops-typing]";

// A post cannot be taken back, so the user is asked before it is sent.

const NO_POST = { form: null, button: null, droppedForms: [] };

// The last post that replaces the whole page, with the forms whose text the user agreed to drop.
let lastPost = NO_POST;

function formsDroppedByPost(postedForm, button) {
  const staysOnPage = postedForm.matches("[data-stays]") || button?.matches("[data-stays]");
  return unsavedForms().filter((form) => {
    if (form === postedForm) return button?.matches(DROPS_TYPING);
    return !staysOnPage;
  });
}

document.addEventListener("htmx:confirm", (event) => {
  const { elt, verb, target, triggeringEvent } = event.detail;
  if (event.defaultPrevented || verb !== "post" || target !== document.body || elt.closest("#question")) return;

  const form = elt.closest("form");
  const button = triggeringEvent?.submitter;
  const droppedForms = formsDroppedByPost(form, button);
  const droppedParts = findAll("[data-apart]", form).filter((part) => !part.contains(button) && isUnsaved(part));
  if (confirmDropping([...droppedForms, ...droppedParts])) {
    lastPost = { form, button, droppedForms };
  } else {
    event.preventDefault();
  }
});

// For any other request, the user is asked once the reply shows that text would be lost.

const NOT_FOUND = -1;

// What to do once the new page is in place.
let pendingRestore = null;

function isReplacedBySwap(form, { target, requestConfig }) {
  if (target.contains(form)) return true;
  const outOfBand = requestConfig.elt.closest("[hx-select-oob]")?.getAttribute("hx-select-oob");
  return Boolean(outOfBand && form.closest(outOfBand));
}

// Returns the index, among the new page's forms, of the one that holds what was posted and is still to be saved.
function indexOfReturnedForm({ form, button }, newPage, status) {
  const candidates = postForms(newPage);

  // An editor has a "seen" field. It answers 200 to a step that saves nothing, such as filling in shares.
  if (status === 200 && form.elements.seen) {
    const fillsSomethingIn = button?.name && button.name !== "turn"; // That one only turns the page.
    if (!isUnsaved(form) && !fillsSomethingIn) return NOT_FOUND;
    return candidates.findIndex((other) => other.closest("main") && other.elements.seen && textFields(other).length);
  }

  const postedTexts = unsavedFields(form).map((field) => field.value.trim());
  const holdsPostedText = (other) => textFields(other).some((field) => postedTexts.includes(field.value.trim()));
  const index = candidates.findIndex((other) => formKey(other) === formKey(form) && holdsPostedText(other));
  if (index !== NOT_FOUND || postedTexts.includes("")) return index;
  // The text may come back in another form, as when its key was removed in another tab.
  return candidates.findIndex(holdsPostedText);
}

function restoreText(oldFields) {
  for (const oldField of oldFields) {
    const newField = matchingField(oldField, document);
    if (!newField) continue;
    newField.value = oldField.value;
    newField.closest("details:not(.menu)")?.setAttribute("open", "");
  }
}

document.addEventListener("htmx:beforeSwap", (event) => {
  const { shouldSwap, serverResponse, requestConfig, target, xhr } = event.detail;
  if (!shouldSwap) return;

  const post = requestConfig.verb === "post" && target === document.body ? lastPost : NO_POST;
  // A post that is not redirected was refused, or was a step that saves nothing.
  const isReturned = Boolean(post.form) && xhr.getResponseHeader("HX-Push-Url") === "false";
  const replacedForms = unsavedForms().filter(
    (form) => !post.droppedForms.includes(form) && isReplacedBySwap(form, event.detail),
  );
  if (!replacedForms.length && !isReturned) return;

  // The posted form's text was saved or has come back, unless the post was redirected to an error message.
  const newPage = parsePage(serverResponse);
  const isPostAccountedFor = isReturned || !newPage.querySelector(".notice.error[data-announce]");
  const formsAtRisk = replacedForms.filter((form) => form !== post.form || !isPostAccountedFor);

  const cancelledForm = requestConfig.elt.closest("[data-cancel]")?.closest("form");
  const canRestore = (form) => unsavedFields(form).every((field) => matchingField(field, newPage));
  const keptForms = formsAtRisk.filter((form) => form !== cancelledForm && canRestore(form));
  const lostForms = formsAtRisk.filter((form) => !keptForms.includes(form));

  const returnedIndex = isReturned ? indexOfReturnedForm(post, newPage, xhr.status) : NOT_FOUND;
  const isRefusedWithoutText = isReturned && xhr.status === 422 && returnedIndex === NOT_FOUND;
  if (isRefusedWithoutText && replacedForms.includes(post.form)) lostForms.push(post.form);

  if (!confirmDropping(lostForms)) {
    event.preventDefault();
    find("dialog[open]")?.close();
    return;
  }
  const keptFields = keptForms.flatMap(unsavedFields);
  pendingRestore = () => {
    restoreText(keptFields);
    if (returnedIndex !== NOT_FOUND) returnedForms.add(postForms(document)[returnedIndex]);
  };
});

function finishSwap() {
  pendingRestore?.();
  pendingRestore = null;
}

// It captures, so that the text is back before the other listeners look at the page.
document.addEventListener("htmx:afterSwap", finishSwap, { capture: true });
