// Keeps the CSRF token fresh, and reports a request that fails. The page is left as it is, so nothing typed is lost.

import { byId, find, parsePage } from "./dom.js";

// Signing in again in another tab replaces the token that this page's forms hold.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const cookie = document.cookie.match(/(?:^|; )queueconf_csrf=(\w+)/);
  if (cookie && detail.verb === "post") detail.formData.set("csrfmiddlewaretoken", cookie[1]);
});

function showFailure(text, { offerSignIn = false } = {}) {
  const failure = byId("failure");
  failure.querySelector("span").textContent = text;
  failure.querySelector("a").hidden = !offerSignIn;
  failure.hidden = false;
  find("dialog[open]")?.close();
}

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  if (xhr.status === 401) {
    const text = "Your sign-in has expired. What you typed is still here: sign in, then try again.";
    showFailure(text, { offerSignIn: true });
    return;
  }
  const explanation = parsePage(xhr.responseText).querySelector("[data-explanation]");
  const reason = explanation?.textContent ?? `The server answered ${xhr.status}.`;
  showFailure(`That did not work. ${reason} What you typed is still here.`);
});

document.addEventListener("htmx:sendError", () => {
  showFailure("The server cannot be reached. What you typed is still here, so try again in a moment.");
});

// When htmx cannot fetch the page that Back or Forward leads to, the browser loads it, and shows its own error.
document.addEventListener("htmx:historyCacheMiss", ({ detail }) => {
  detail.xhr.addEventListener("error", () => location.reload());
});
document.addEventListener("htmx:historyCacheMissLoadError", () => location.reload());
