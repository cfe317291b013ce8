// A chat app that keeps the user's draft and settings on its server, and prints each write that it receives.
// `GET /state` returns what it keeps. The page reaches the agent through `?agent=URL`.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const state = { draft: process.env.DRAFT ?? "", autoApprove: "false", mode: "ask" };

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, "http://app");
  const serve = (type, path) =>
    response.setHeader("content-type", type).end(readFileSync(new URL(path, import.meta.url)));
  if (pathname === "/") return serve("text/html; charset=utf-8", "page.html");
  if (/^\/shared\/\w+\.js$/.test(pathname)) return serve("text/javascript", `../../pages${pathname}`);
  if (pathname === "/state") return response.end(JSON.stringify(state));
  const [, kind, name] = pathname.split("/");
  if (kind === "action") console.log(`Action ${name}`);
  if (kind === "set") {
    state[name] = await text(request);
    console.log(`State ${JSON.stringify(state)}`);
  }
  response.end("{}");
});
server.listen(0, "127.0.0.1", () => console.log(`Serving http://127.0.0.1:${server.address().port}`));
