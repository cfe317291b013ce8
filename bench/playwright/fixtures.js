// One panel for each worker; a new browser context, conversation and agent for each test.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { test as base, expect } from "@playwright/test";

import { resolveBenchPath, startPanel } from "../support.mjs";
import { Agent } from "./agent.js";

class Chat {
  screenshotCount = 0;

  constructor(page, agent, testInfo) {
    Object.assign(this, { page, agent, testInfo });
    this.composer = page.getByRole("textbox", { name: "Message" });
    this.log = page.getByRole("log");
    this.allow = this.getButton("Allow it");
    this.deny = this.getButton("Deny it");
    this.stop = this.getButton("Stop");
  }

  getButton = (name) => this.page.getByRole("button", { name, exact: true });
  getText = (text) => this.page.locator(".chat").getByText(text).filter({ visible: true });
  expectVisible = (text) => expect(this.getText(text).first()).toBeVisible();
  expectAbsent = (text) => expect(this.getText(text)).toHaveCount(0);
  getToolRow = (text) => this.page.locator(".tool > summary", { hasText: text });
  waitForIdle = () => expect(this.stop.or(this.getText("Working"))).toHaveCount(0);

  async send(text) {
    const promptReceived = this.agent.waitForPrompt();
    await this.composer.fill(text);
    await this.composer.press("Enter");
    await promptReceived;
  }

  async sayAndExpectLine(word) {
    await this.agent.say(`Step ${word} is next.\n\n`);
    await this.expectVisible(`Step ${word}`);
  }

  async runShortTurn(word) {
    await this.send("Go on");
    await this.sayAndExpectLine(word);
    this.agent.endTurn();
  }

  async completeToolAndSay(id, word) {
    await this.agent.updateTool(id, { status: "completed" });
    await this.sayAndExpectLine(word);
  }

  async screenshot(name) {
    this.screenshotCount++;
    await this.page.screenshot({ path: this.testInfo.outputPath(`${name}.png`) });
  }
}

export const test = base.extend({
  panel: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const directory = mkdtempSync(join(tmpdir(), "understudy-mock-"));
      const agents = createServer().listen(join(directory, "socket"));
      const panel = await startPanel(
        [process.execPath, resolveBenchPath("agents/pipe.cjs"), agents.address()],
        directory,
      );
      await use({ url: panel.url, agents, directory });
      await panel.stop();
      agents.close();
      rmSync(directory, { recursive: true });
    },
    { scope: "worker" },
  ],
  // eslint-disable-next-line no-empty-pattern
  agent: ({}, use) => use(new Agent()),
  chat: async ({ page, panel, agent }, use, testInfo) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    once(panel.agents, "connection").then(([socket]) => agent.serve(socket));
    await page.goto(panel.url);
    const chat = new Chat(page, agent, testInfo);
    await use(chat);
    if (chat.screenshotCount === 0) await chat.screenshot("end");
    expect(errors).toEqual([]);
  },
});

export { expect };
