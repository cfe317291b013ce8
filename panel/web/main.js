// The application shell, and routing from the URL to a chat.

import { Chat } from "./chat.js";
import { createButton, h, setChildren } from "./dom.js";
import { createIcon } from "./icons.js";
import { Sidebar, getChatUrl } from "./sidebar.js";

const heading = h("h1");
const sidebar = new Sidebar(navigate, (title) => {
  setChildren(heading, title ?? "Agent panel");
  document.title = heading.textContent ?? "";
});
const newChat = createButton("", () => navigate(getChatUrl(crypto.randomUUID())), createIcon("plus"), "New chat");
const main = h("main", {}, h("header", {}, sidebar.toggle, heading, newChat));

/** @type {Chat | undefined} */
let chat;

/** @param {string} url */
function navigate(url) {
  history.pushState(null, "", url);
  showCurrentChat();
}

function showCurrentChat() {
  const requestedId = new URLSearchParams(location.search).get("chat");
  const id = requestedId ?? crypto.randomUUID();
  if (requestedId === null) history.replaceState(null, "", getChatUrl(id));
  chat?.close();
  sidebar.select(id);
  chat = new Chat(id, sidebar, showCurrentChat);
  main.append(chat.element);
  chat.focus();
}

document.body.append(sidebar.element, main);
addEventListener("popstate", showCurrentChat);
showCurrentChat();
