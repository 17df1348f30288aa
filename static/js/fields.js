// Gives feedback on a form field while it is filled in.

import { find } from "./dom.js";

function noteOnSpaces(text) {
  if (text === " ") return "The value is one space.";
  if (/^ +$/.test(text)) return `The value is ${text.length} spaces.`;
  if (text.startsWith(" ") && text.endsWith(" ")) return "The value starts and ends with a space.";
  if (text.startsWith(" ")) return "The value starts with a space.";
  if (text.endsWith(" ")) return "The value ends with a space.";
  return "";
}

// Spaces at the ends of a value cannot be seen in a text box, yet they change the meaning of an ACL.
export function describeSpaces(input) {
  find(`[data-spaces-of="${input.id}"]`).textContent = noteOnSpaces(input.value);
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-shows-spaces]")) describeSpaces(target);
});

// Refuses a file that is too large before it is uploaded.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-max-bytes]")) return;
  const limit = Number(target.dataset.maxBytes);
  const tooLarge = [...target.files].find((file) => file.size > limit);
  if (tooLarge) {
    target.setCustomValidity(`${tooLarge.name} is larger than the limit of ${limit >> 20} MB.`);
    target.reportValidity();
  } else {
    target.setCustomValidity("");
  }
});
