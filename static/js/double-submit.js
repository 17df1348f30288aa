// Keeps a second click from sending a form twice, or from pressing a button that the user never saw.

// While a form is on its way, no other request may repeat it or cut it off. A preview stores nothing, so it is exempt.
// The form's button shows that it is busy. It is not disabled, which would lose the focus.

let isPosting = false;

document.addEventListener("htmx:confirm", (event) => {
  if (isPosting) event.preventDefault();
});

document.addEventListener("htmx:beforeSend", ({ detail: { elt, requestConfig, xhr } }) => {
  if (requestConfig.verb !== "post" || elt.matches("[data-preview]")) return;
  const button = requestConfig.triggeringEvent?.submitter;
  button?.setAttribute("aria-busy", "true");
  isPosting = true;
  xhr.addEventListener("readystatechange", () => {
    isPosting = xhr.readyState !== XMLHttpRequest.DONE;
    if (!isPosting) button?.removeAttribute("aria-busy");
  });
});

// The second half of a double click may come after the reply, and land on whatever has taken the button's place.

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 5;

let lastClick = null;

// Touch screens do not count clicks. There, a quick tap on the same spot counts if the button now has another value.
function isSecondTap(click) {
  if (!lastClick) return false;
  const isQuick = click.time - lastClick.time < DOUBLE_CLICK_MS;
  const isNear = Math.hypot(click.x - lastClick.x, click.y - lastClick.y) < DOUBLE_CLICK_PIXELS;
  return isQuick && isNear && click.name === lastClick.name && click.value !== lastClick.value;
}

function ignoreSecondClick(event) {
  const clickCount = event.detail;
  if (!clickCount) return; // It came from a key or a script.

  const control = event.target.closest("a, button");
  const click = {
    x: event.x,
    y: event.y,
    time: event.timeStamp,
    name: control?.name,
    value: control?.value,
    posts: control?.form?.method === "post",
  };
  const isSecond = clickCount > 1 || isSecondTap(click);
  if (control && isSecond && (click.posts || lastClick?.posts)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastClick = click;
  }
}

document.addEventListener("click", ignoreSecondClick, { capture: true });
