#!/usr/bin/env node
// Rejects every session with the error of a chromedriver that is older than the browser.

import { createServer } from "node:http";

const message = "session not created: This version of ChromeDriver only supports Chrome version 99";
const body = JSON.stringify({ value: { error: "session not created", message, stacktrace: "" } });
const port = Number(process.argv[2].replace("--port=", ""));
createServer((_, response) => response.writeHead(500, { "content-type": "application/json" }).end(body)).listen(
  port,
  "127.0.0.1",
  () => console.log("ChromeDriver was started successfully."),
);
