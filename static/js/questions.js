// Opens a question from the server as a dialog over the page.
// The dialog's form repeats the request. The server cannot fill in its files, so they are copied in here.

import { find, findAll } from "./dom.js";

document.addEventListener("htmx:afterSwap", ({ detail: { target, requestConfig } }) => {
  if (target?.id !== "question") return;
  for (const input of findAll("#question [type=file]")) {
    const chosen = new DataTransfer();
    for (const file of requestConfig.formData.getAll(input.name)) chosen.items.add(file);
    input.files = chosen.files;
  }
  find("#question dialog").showModal();
});
