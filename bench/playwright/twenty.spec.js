// Twenty checks from across the catalogue. Each follows the branches that its scenario takes on the panel.
import { expect, test } from "./fixtures.js";

const buildContent = (text) => [{ type: "content", content: { type: "text", text } }];
const getComputedProperty = (locator, name) =>
  locator.evaluate((element, name) => getComputedStyle(element)[name], name);

test("a11y.live", async ({ chat, agent, page }) => {
  await chat.runShortTurn("reply");
  await expect(chat.log).toContainText("Step reply");
  await chat.send("Run it");
  const answer = agent.requestPermission("run");
  await expect(chat.allow).toBeEnabled();
  await expect(page.locator("[aria-live=assertive]")).toContainText("Allow it");
  await chat.screenshot("asked");
  await chat.allow.click();
  await answer;
  agent.endTurn();
});

test("composer.draft", async ({ chat, agent }) => {
  await chat.send("Run it");
  await chat.sayAndExpectLine("before");
  await chat.composer.pressSequentially("My 1234draft5678");
  const answer = agent.requestPermission("run");
  await chat.allow.click();
  await answer;
  await chat.completeToolAndSay("run", "after");
  agent.endTurn();
  await chat.waitForIdle();
  await expect(chat.composer).toHaveValue("My 1234draft5678");
});

test("composer.exact", async ({ chat, agent, page }) => {
  const lines = ["Fix 1234words5678 🎉", 'line two: a < b & "c"', "last line"];
  await chat.runShortTurn("first");
  await chat.waitForIdle();
  for (const [index, line] of lines.entries()) {
    if (index > 0) await page.keyboard.insertText("\n");
    await page.keyboard.type(line);
  }
  await expect(chat.composer).toHaveValue(/🎉\nline two/);
  const promptReceived = agent.waitForPrompt();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await promptReceived;
  agent.endTurn();
  await page.waitForTimeout(500);
  expect(agent.prompts).toEqual(["Go on", lines.join("\n")]);
});

test("layout.narrow", async ({ chat, agent, page }) => {
  await chat.send("Show me everything");
  await page.setViewportSize({ width: 390, height: 844 });
  const table = `${"| A column ".repeat(6)}|\n${"|---".repeat(6)}|\n${"| infrastructure ".repeat(6)}|`;
  const code = `\`\`\`sh\necho ${"wide_code_".repeat(20)}\n\`\`\``;
  await agent.say(`A token: ${"abcdefghij".repeat(20)}\n\n${table}\n\n${code}\n\n`);
  await chat.sayAndExpectLine("last");
  agent.endTurn();
  await chat.waitForIdle();
  const getOverflowWidths = (elements) => elements.map((element) => element.scrollWidth - element.clientWidth);
  expect(await page.locator("html, .scroller").evaluateAll(getOverflowWidths)).toEqual([0, 0]);
  await expect(chat.composer).toBeInViewport();
});

test("markdown.html", async ({ chat, agent, page }) => {
  const html = '<img src="data:," onerror="top.ran=1">';
  await chat.send("Quote the page");
  await agent.updateTool("fetch", { kind: "fetch", status: "completed", title: `Fetch ${html}` });
  await agent.updatePlan([`Quote ${html}`], 0);
  await agent.say(`It says ${html} there.\n\n`);
  await chat.sayAndExpectLine("last");
  agent.endTurn();
  await chat.waitForIdle();
  expect(await page.evaluate("window.ran")).toBeUndefined();
});

test("markdown.tables", async ({ chat, agent }) => {
  await chat.send("Compare the options");
  await agent.say(
    "| Name | Cost |\n|---|---|\n| name1 is longer | cost1 |\n| name2 | cost2 |\n\n- Outer\n    - Inner\n\n",
  );
  await chat.sayAndExpectLine("last");
  await chat.expectVisible("name1");
  await chat.expectVisible("cost2");
  await expect(chat.log).not.toContainText("|");
  const boxes = ["cost1", "cost2", "name2", "Outer", "Inner"].map((text) => chat.getText(text).boundingBox());
  const [cost1, cost2, name2, outer, inner] = await Promise.all(boxes);
  expect(Math.abs(cost1.x - cost2.x)).toBeLessThanOrEqual(4);
  expect(Math.abs(name2.y - cost2.y)).toBeLessThanOrEqual(12);
  expect(inner.x).toBeGreaterThan(outer.x);
  agent.endTurn();
});

test("permission.cancel", async ({ chat, agent }) => {
  await chat.send("Run it");
  const answer = agent.requestPermission("run");
  await expect(chat.allow).toBeEnabled();
  await chat.stop.click();
  expect(await answer).toBe("cancelled");
  await expect(chat.allow).toBeHidden();
});

test("permission.reload", async ({ chat, agent, page }) => {
  await chat.send("Run it");
  const answer = agent.requestPermission("run");
  await expect(chat.allow).toBeEnabled();
  await page.reload();
  await expect(chat.allow).toBeEnabled();
  await chat.screenshot("reloaded");
  await chat.allow.click();
  expect(await answer).toBe("allow_once");
  agent.endTurn();
});

test("plan.replaced", async ({ chat, agent, page }) => {
  await chat.send("Plan the release");
  await agent.updatePlan(["Audit dropped", "Build kept"], 0);
  await agent.updateTool("read", { kind: "read", title: "Read tool.md", status: "completed" });
  await chat.sayAndExpectLine("before");
  await chat.expectVisible("Audit dropped");
  await chat.expectVisible("tool.md");
  await agent.updatePlan(["Build kept", "Ship added"], 0);
  await chat.sayAndExpectLine("after");
  await chat.expectVisible("Build kept");
  await expect(page.getByText("Audit dropped")).toHaveCount(0);
  await chat.expectVisible("tool.md");
  agent.endTurn();
});

test("protocol.unknown", async ({ chat, agent }) => {
  await chat.send("Try something new");
  await chat.sayAndExpectLine("before");
  await agent.update({ sessionUpdate: "forecast_update", sky: "payload" });
  await agent.notify("session/forecast", { sky: "payload" });
  const answer = agent.request("workspace/forecast", { sky: "payload" });
  const rejected = expect(answer).rejects.toMatchObject({ code: -32601 });
  await agent.say("Step later is next.\n\n");
  await rejected;
  await chat.sayAndExpectLine("after");
  await chat.expectAbsent("payload");
  agent.endTurn();
});

test("question.single", async ({ chat, agent }) => {
  const oneOf = [
    { const: "us-1", title: "America", description: "Closest to most users" },
    { const: "eu-2", title: "Europe", description: "Keeps the data at home" },
  ];
  const properties = { region: { type: "string", title: "Region", oneOf } };
  const requestedSchema = { type: "object", properties, required: ["region"] };
  await chat.send("Deploy it");
  const answer = agent.request("elicitation/create", {
    mode: "form",
    message: "Where should it run?",
    requestedSchema,
  });
  await chat.expectVisible("Where should it run?");
  await chat.screenshot("asked");
  await chat.getText("Europe").click();
  await chat.getButton("Submit").click();
  expect(await answer).toMatchObject({ action: "accept", content: { region: "eu-2" } });
  agent.endTurn();
});

test("session.reload", async ({ chat, agent, page }) => {
  await chat.runShortTurn("first");
  await chat.send("Go on");
  await chat.sayAndExpectLine("earlier");
  await page.reload();
  await chat.expectVisible("Step first");
  await chat.sayAndExpectLine("later");
  await expect(chat.getText("Step earlier")).toHaveCount(1);
  await expect(chat.getText("Step later")).toHaveCount(1);
  agent.endTurn();
});

test("stream.order", async ({ chat, agent }) => {
  await chat.send("Check the file");
  await chat.sayAndExpectLine("before");
  await agent.updateTool("read", { kind: "read", title: "Read tool.md", status: "in_progress" });
  await chat.expectVisible("tool.md");
  await chat.completeToolAndSay("read", "after");
  await expect(chat.log).toHaveText(/Step before.*tool\.md.*Step after/s);
  agent.endTurn();
  await chat.waitForIdle();
  await expect(chat.getText(/Step (before|after)/)).toHaveText([/before/, /after/]);
});

test("stream.thought", async ({ chat, agent }) => {
  await chat.send("Which is faster?");
  await agent.think("Perhaps the first one.\n\n");
  await chat.sayAndExpectLine("reply");
  await expect(chat.getText("Perhaps")).not.toHaveCSS(
    "color",
    await getComputedProperty(chat.getText("Step reply"), "color"),
  );
  agent.endTurn();
});

test("stream.unicode", async ({ chat, agent }) => {
  await chat.send("Greet everyone");
  await agent.say("Greetings ");
  for (const text of ["東京の天気 ", "👩‍💻 🎉 "]) await agent.saySplitMidCharacter(text);
  for (const text of ["مرحبا بالعالم ", "שלום ", "naïve café ", "done"]) await agent.say(text);
  agent.endTurn();
  await chat.expectVisible("Greetings 東京の天気 👩‍💻 🎉 مرحبا بالعالم שלום naïve café done");
});

test("tools.diff", async ({ chat, agent }) => {
  const [oldText, newText] = ["old", "new"].map((word) => `above\nvalue ${word}\nbelow\n`);
  await chat.send("Change the setting");
  await agent.updateTool("edit", { kind: "edit", title: "Edit file.txt", status: "in_progress" });
  await agent.updateTool("edit", {
    status: "completed",
    content: [{ type: "diff", path: "/file.txt", oldText, newText }],
  });
  await chat.sayAndExpectLine("after");
  await chat.expectVisible("value new");
  await chat.expectVisible("value old");
  const removed = await getComputedProperty(chat.getText("value old"), "backgroundColor");
  await expect(chat.getText("value new")).not.toHaveCSS("background-color", removed);
  agent.endTurn();
});

test("tools.output", async ({ chat, agent }) => {
  await chat.send("Run it");
  await agent.updateTool("run", { kind: "execute", title: "echo title", status: "in_progress" });
  await agent.updateTool("run", { content: buildContent("Waiting old") });
  await chat.expectVisible("echo title");
  await agent.updateTool("run", { status: "completed", content: buildContent("Printed new") });
  await chat.sayAndExpectLine("after");
  await chat.getToolRow("echo title").click();
  await chat.expectVisible("Printed new");
  await chat.expectAbsent("Waiting old");
  agent.endTurn();
});

test("tools.retitled", async ({ chat, agent }) => {
  await chat.send("Run it");
  await agent.updateTool("run", { kind: "execute", title: "Terminal old", status: "pending" });
  await chat.expectVisible("Terminal old");
  await agent.updateTool("run", { title: "echo title", status: "in_progress" });
  await chat.sayAndExpectLine("after");
  await chat.expectVisible("echo title");
  await chat.expectAbsent("Terminal old");
  agent.endTurn();
});

test("turn.error", async ({ chat, agent }) => {
  await chat.send("Try it");
  agent.failTurn("The model is overloaded");
  await chat.expectVisible("The model is overloaded");
  await chat.screenshot("failed");
  await expect(chat.composer).toBeVisible();
  await chat.runShortTurn("alive");
});

test("turn.stop", async ({ chat, agent }) => {
  await chat.send("Run the long job");
  for (const id of ["first", "done"]) {
    await agent.updateCommand(id, "completed");
    await agent.say(`Step ${id} is next.\n\n`);
  }
  await agent.updateCommand("job", "in_progress");
  await chat.sayAndExpectLine("text");
  await expect(chat.getToolRow("echo done")).toContainText("Done");
  await expect(chat.getToolRow("echo job")).toContainText("Running");
  const streamed = agent.stream(Array(444).fill("more "), 50);
  await chat.stop.click();
  await chat.waitForIdle();
  expect(agent.cancelled).toBe(true);
  await chat.expectVisible("Step text");
  await expect(chat.getToolRow("echo job")).not.toContainText("Running");
  await chat.screenshot("stopped");
  await streamed;
  await chat.runShortTurn("alive");
});
