// The checks of the `core` group, step for step. Each test has the id of its scenario in scenarios/library/.
import { setTimeout as sleep } from "node:timers/promises";

import { expect, test } from "./fixtures.js";

const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
const buildFileFields = (path, input) => ({ locations: [{ path }], rawInput: { file_path: path, ...input } });

test("markdown.rendered", async ({ chat, agent }) => {
  await chat.send("Explain the change");
  await agent.say(
    "## Summary heading\n\nPlain text, **bold** text, `inline` and a [guide](http://127.0.0.1/guide).\n\n" +
      "* First item entry\n* Second entry\n\n> Quoted words\n\n```sh\necho fenced\n```\n\nThat is all.\n",
  );
  agent.endTurn();
  await chat.expectVisible("That is all");
  const plain = await chat.getText("Plain text").evaluate((element) => getComputedStyle(element).fontSize);
  await expect(chat.log.getByRole("heading", { name: "Summary heading" })).not.toHaveCSS("font-size", plain);
  await expect(chat.getText("bold")).toHaveCSS("font-weight", /^[6-9]/);
  await expect(chat.getText("inline")).toHaveCSS("font-family", /mono/);
  await expect(chat.log.getByRole("link", { name: "guide" })).toBeVisible();
  await expect(chat.getText("First item")).toHaveCSS("display", "list-item");
  await expect(chat.log.getByRole("blockquote")).not.toHaveCSS("padding-left", "0px");
  await expect(chat.getText("fenced")).toHaveCSS("font-family", /mono/);
  await expect(chat.log).not.toContainText(/[#*`>]|\]\(/);
});

test("page.clean", async ({ chat, agent, page }) => {
  const plan = ["Find the cause", "Mend the fixture"];
  await chat.send("Fix the failing test");
  await agent.think("The fixture is probably out of date.");
  await agent.updatePlan(plan, 0);
  await agent.say("I will look at the test first.\n\n");
  const title = "Read parser_test.py";
  await agent.updateTool("read", {
    name: "Read",
    kind: "read",
    title,
    status: "in_progress",
    ...buildFileFields("/parser_test.py"),
  });
  const buildContent = (text) => [{ type: "content", content: { type: "text", text } }];
  await agent.updateTool("read", { status: "completed", content: buildContent("assert parse('1') == 2") });
  await agent.updatePlan(plan, 1);
  const answer = agent.requestPermission("tests");
  await chat.allow.click();
  await answer;
  await agent.updateTool("tests", { status: "completed", content: buildContent("1 passed") });
  await agent.updatePlan(plan, 2);
  await agent.say(
    "The **fixture** was out of date:\n\n- `parse('1')` gives 1\n- the test expected 2\n\n" +
      "```python\nassert parse('1') == 1\n```\n\nIt passes now.\n",
  );
  await agent.sendUsage();
  agent.endTurn();
  await chat.expectVisible("It passes now");
  await chat.screenshot("finished-1440");
  await page.setViewportSize({ width: 390, height: 844 });
  await chat.screenshot("finished-390");
});

test("permission.round-trip", async ({ chat, agent }) => {
  const getOutcomeNote = (id) => chat.log.locator(".note", { hasText: `echo ${id}` });
  await chat.send("Run the commands");
  await agent.updateCommand("opening");
  await agent.updateTool("opening", { status: "completed" });
  await agent.say("Moving on.\n\n");
  await agent.updateCommand("unasked");
  await chat.completeToolAndSay("unasked", "two");
  await expect(getOutcomeNote("unasked")).toHaveCount(0);

  const allowed = agent.requestPermission("allowed");
  await expect(chat.allow).toBeEnabled();
  await expect(chat.deny).toBeEnabled();
  await chat.expectVisible("echo allowed");
  await chat.screenshot("shown");
  await chat.allow.click();
  expect(await allowed).toBe("allow_once");
  await chat.completeToolAndSay("allowed", "three");
  await expect(getOutcomeNote("allowed")).toContainText("Allow it");

  const denied = agent.requestPermission("denied");
  await chat.deny.click();
  expect(await denied).toBe("reject_once");
  await chat.completeToolAndSay("denied", "four");
  await expect(getOutcomeNote("denied")).toContainText("Deny it");
  await chat.screenshot("kept");
  agent.endTurn();
});

test("plan.follows", async ({ chat, agent, page }) => {
  const plan = ["Read first", "Build second", "Test third", "Ship fourth"];
  const getCurrentEntry = (text) =>
    page.locator(".plan .entry.in_progress", { hasText: text }).filter({ visible: true });
  await chat.send("Plan the release");
  for (const [index, word] of ["Reading", "Building", "Testing"].entries()) {
    await agent.updatePlan(plan, index);
    await agent.say(`${word} now.\n\n`);
    await expect(getCurrentEntry(plan[index])).toBeVisible();
    await expect(getCurrentEntry(plan[index + 1])).toHaveCount(0);
  }
  await chat.screenshot("current");
  agent.endTurn();
});

test("scroll.reading", async ({ chat, agent, page }) => {
  const formatLine = (name) => `File ${name} is fine.\n\n`;
  const sayAndExpectInViewport = async (name) => {
    await agent.say(formatLine(name));
    await expect(chat.getText(`File ${name} is`)).toBeInViewport();
  };
  const scroller = page.getByRole("region", { name: "Conversation" });
  await page.setViewportSize({ width: 1440, height: 640 });
  await chat.send("List every file");
  for (const number of range(26)) await sayAndExpectInViewport(`first${number}`);
  const steady = range(7).flatMap((number) => ["File ", `steady${number} `, "too.\n\n"]);
  const streamed = agent.stream([...steady, ...range(27).map(() => "a "), "a \n\n"], 25);
  await chat.expectVisible("steady7");
  await expect(chat.getText("steady7")).toBeInViewport({ timeout: 400 });
  agent.skipDelays();
  await streamed;
  for (const number of range(40)) await agent.say(formatLine(`bulk${number}`));
  await chat.expectVisible("bulk40");

  await scroller.hover();
  await page.mouse.wheel(0, 10_000);
  await page.mouse.wheel(0, -700);
  await expect(chat.getButton("Jump to latest")).toBeVisible();
  const reading = chat.getText("File bulk10 is");
  const before = await reading.boundingBox();
  await agent.stream(["more1", "more2", "more3"].map(formatLine), 20);
  await chat.expectVisible("more3");
  expect(Math.abs((await reading.boundingBox()).y - before.y)).toBeLessThanOrEqual(4);

  await agent.say(formatLine("newest"));
  await expect(chat.getText("more3")).not.toBeInViewport();
  await expect(chat.getText("newest")).not.toBeInViewport();
  await chat.screenshot("reading");
  await chat.getButton("Jump to latest").click();
  await expect(chat.getText("newest")).toBeInViewport();
  for (const number of range(10)) await sayAndExpectInViewport(`last${number}`);
  agent.endTurn();
});

test("stream.grows", async ({ chat, agent }) => {
  const splitChunks = (text) => text.split("|");
  await chat.send("Tell me how the build works");
  await agent.stream(
    splitChunks("The build one |reads it, |fetches |and compiles. |Then it links |the program.\n\n"),
    80,
  );
  // The 80 ms interval also applies between the two texts.
  await Promise.all([chat.expectVisible("build one"), sleep(80)]);
  await agent.stream(
    splitChunks("The tests seven |run next, |each alone |in turn. |A report |is last twelve.\n\n"),
    80,
  );
  await chat.expectVisible("tests seven");
  agent.endTurn();
  await chat.expectVisible("build one");
  await chat.expectVisible("last twelve");
});

test("tools.named", async ({ chat, agent }) => {
  const status = "in_progress";
  await chat.send("Update the notes");
  await agent.say("I will read the notes first.\n\n");
  await agent.updateTool("read", {
    name: "Read",
    kind: "read",
    title: "Read notes.md",
    status,
    ...buildFileFields("/notes.md"),
  });
  await chat.expectVisible("notes.md");
  await agent.updateTool("read", { status: "completed" });
  await agent.updateCommand("run", status);
  await chat.expectVisible("echo run");
  await agent.updateTool("run", { status: "completed" });
  const summary = buildFileFields("/summary.md", { content: "Done." });
  await agent.updateTool("write", { name: "Write", kind: "edit", title: "Write summary.md", status, ...summary });
  await chat.expectVisible("summary.md");
  await chat.screenshot("running");
  await agent.updateTool("write", { status: "completed" });
  await agent.sendUsage();
  agent.endTurn();
});
