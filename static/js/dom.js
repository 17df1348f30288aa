// Short names for finding elements.

export const byId = (id) => document.getElementById(id);
export const find = (selector) => document.querySelector(selector);
export const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
export const parsePage = (html) => new DOMParser().parseFromString(html, "text/html");
