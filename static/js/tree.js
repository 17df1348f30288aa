// Remembers which branches of the queue tree are open, and tells the server with each request.
// That is kept here and not in the page, so that the tree is as it was on coming back from another page.

import { byId, find, findAll } from "./dom.js";

const MAX_HEADER_LENGTH = 3500; // Proxies refuse long headers.

const branchesByCluster = new Map();

function clusterOf(path) {
  return new URL(path, location).pathname.split("/")[2];
}

// Returns the value of the X-Open-Branches header, or undefined if this cluster's tree has not been shown yet.
// `trigger` is the element that sends the request. It may open or close one branch.
function openBranchesHeader(path, trigger) {
  const remembered = branchesByCluster.get(clusterOf(path));
  if (remembered === undefined) return undefined;

  const branches = new URLSearchParams(remembered);
  const toggled = trigger?.dataset.branch;
  if (toggled !== undefined) {
    branches.delete(toggled);
    if (trigger.dataset.first) branches.append(toggled, trigger.dataset.first);
  }

  const others = [...branches.keys()].filter((branch) => branch !== toggled);
  const deepestFirst = others.sort((a, b) => b.length - a.length);
  for (const branch of deepestFirst) {
    if (branches.toString().length > MAX_HEADER_LENGTH) branches.delete(branch);
  }
  return branches.toString();
}

// Notes the open branches, and makes the tree a single stop for Tab. The arrow keys move within it.
export function prepareTree() {
  const tree = byId("outline");
  if (!tree) return;
  branchesByCluster.set(clusterOf(location.href), tree.dataset.branches);

  const tabStop = find("#outline a.queue:focus") ?? find("#outline [aria-current]") ?? find("#outline a.queue");
  for (const link of findAll("a", tree)) {
    link.tabIndex = link === tabStop ? 0 : -1;
  }
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const branches = openBranchesHeader(detail.path, detail.elt);
  if (branches !== undefined) detail.headers["X-Open-Branches"] = branches;
});

document.addEventListener("htmx:historyCacheMiss", ({ detail }) => {
  const branches = openBranchesHeader(detail.path);
  if (branches !== undefined) detail.xhr.setRequestHeader("X-Open-Branches", branches);
});
