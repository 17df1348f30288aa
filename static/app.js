// Every page works without scripts. These make it smoother while htmx swaps pages.
// Listeners run in the order of these imports, and unsaved-text.js relies on coming after double-submit.js.

import "./js/tree.js";
import "./js/requests.js";
import "./js/double-submit.js";
import "./js/questions.js";
import "./js/scroll-and-focus.js";
import "./js/simulator.js";
import "./js/fields.js";
import "./js/clicks.js";
import "./js/keyboard.js";
import "./js/unsaved-text.js";
import "./js/leaving.js";
