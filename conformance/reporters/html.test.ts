import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { visible } from "../../text/visible.js";
import { HOSTILE, HOSTILE_SAMPLE, SAMPLE } from "./fixtures/sample-report.js";
import { html } from "./html.js";
import { matrixOf } from "./matrix.js";
import { matrixHtml } from "./matrix-html.js";

const NO_BROWSER = "no Chromium was found: put chromium on PATH, or set CHROMIUM to its full path";
const executablePath =
  process.env.CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

it("there is a browser to test the page in", ({ skip }) => {
  skip(!executablePath && process.env.CI !== "true", NO_BROWSER);
  expect(executablePath, NO_BROWSER).toBeDefined();
});

it("a graph too large to read is not drawn", () => {
  const report = structuredClone(SAMPLE);
  report.requirements[3].counterexample.nodes = Array.from({ length: 5000 }, (_, id) => ({
    id: `${id}`,
    dependsOn: ["0"],
  }));
  expect(html(report)).toContain("too large to draw");
});

it("the graph is drawn once where no node differs", () => {
  const report = structuredClone(SAMPLE);
  for (const node of report.requirements[3].counterexample.nodes) node.actual = node.expected;
  expect(html(SAMPLE)).toContain("<figcaption>Actual");
  expect(html(report)).not.toMatch(/<figcaption>(Expected|Actual)/);
});

it("a step in flight is a difference only if it should not have started", () => {
  const drawnTwice = (expected) => {
    const report = structuredClone(SAMPLE);
    report.requirements[3].counterexample.nodes = [{ id: "a", dependsOn: [], expected, actual: "running" }];
    return html(report).includes("<figcaption>Actual");
  };
  expect(["ok", "error", "skipped", "not started"].map(drawnTwice)).toEqual([false, false, true, true]);
});

const matrixPage = (reports) =>
  matrixHtml(matrixOf(reports.map((report, at) => ({ path: `${at}.json`, report }))));

describe.skipIf(!executablePath)("in a browser", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath,
      args: ["--disable-gpu", "--disable-background-networking"],
    });
  });
  afterAll(() => browser?.close());

  /** Opens the page, and fails the test if it asks for anything or logs anything, such as a breach of its policy. */
  async function open(source, { width = 1200, colorScheme = "light" } = {}) {
    const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme });
    const noise = [];
    page.on("request", (request) => noise.push(request.url()));
    page.on("console", (message) => noise.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(noise).toEqual([]);
    });
    await page.setContent(source);
    return page;
  }
  const texts = (page, selector) => page.locator(selector).allTextContents();

  it("the table has every requirement, and a failure's row and index entry lead to its case", async () => {
    const page = await open(html(SAMPLE));
    expect(await texts(page, "tbody .badge")).toEqual([
      "✓ passed",
      "– skipped",
      "! known",
      "✗ failed",
      "✗ failed",
    ]);
    expect(await texts(page, "tbody .faint")).toEqual([
      "12 shapes",
      "exhausted: all graphs of up to 3 nodes",
      "stable is not claimed",
    ]);
    expect(await texts(page, ".problems li")).toEqual(SAMPLE.problems);
    const target = await page
      .locator("nav")
      .getByRole("link", { name: "order.refuses" })
      .getAttribute("href");
    expect(await page.locator(`table a[href="${target}"]`).innerText()).toBe("order.refuses");
    expect(await page.locator(target).innerText()).toMatch(
      /spec\/order\.md.*ended in mid-run.*KeyError.*--seed 7/s,
    );
  });

  it("expected is beside actual with the difference marked, and below it on a narrow screen", async () => {
    const page = await open(html(SAMPLE));
    expect(await texts(page, "#failure-1 .marked title")).toEqual(["3: FAILED", "3: BLOCKED"]);
    expect(await page.locator("#failure-1 .arrow.dashed").count()).toBe(2);
    const places = () =>
      Promise.all([0, 1].map((at) => page.locator("#failure-1 svg").nth(at).boundingBox()));
    const [left, right] = await places();
    expect([right.y, right.x > left.x + left.width]).toEqual([left.y, true]);
    await page.setViewportSize({ width: 360, height: 800 });
    const [above, below] = await places();
    expect(below.y).toBeGreaterThan(above.y + above.height);
  });

  it("cycles, repeats, marks, duplicate and unknown ids, and a schedule are drawn", async () => {
    const page = await open(html(SAMPLE));
    expect(await texts(page, "#failure-3 .box title")).toEqual([
      "a: join: repeats a dependency",
      "b: duplicate id",
      "b: duplicate id",
      "ghost: unknown id",
    ]);
    expect(await page.locator("#failure-3 .arrow").count()).toBe(5);
    expect(await texts(page, "#failure-2 .box")).toEqual([
      "starts",
      "starts",
      "ok",
      "missed",
      "fails",
      "result",
    ]);
  });

  it("a mark in a matrix leads to its counterexample, also to a folded one", async () => {
    const report = structuredClone(SAMPLE);
    report.requirements.push({ ...report.requirements[3], id: "tracker.twin", sentence: "The folded one." });
    const page = await open(matrixPage([SAMPLE, report]));
    expect(await page.locator(".folded").isVisible()).toBe(false);
    await page
      .getByRole("row", { name: /^tracker.twin/ })
      .getByRole("link")
      .click();
    await page.locator(".folded").waitFor({ state: "visible" });
    expect(await page.locator(":target").innerText()).toMatch(/The folded one.*change 1 FAILED/s);
  });

  it("hostile text in every field stays text", async () => {
    const page = await open(html(HOSTILE_SAMPLE));
    expect(await page.locator("script, img, [onload], [onerror]").count()).toBe(0);
    expect(await page.title()).toBe(`dagcheck: sample${visible(HOSTILE)} failed`);
    expect(await texts(page, "#failure-1 .actual code")).toEqual([`BLOCKED${visible(HOSTILE)}`]);
    expect(await page.locator(".card").count()).toBe(4);
  });

  it.each([
    ["light", 1200],
    ["dark", 340],
  ])("in %s at %ipx, nothing overflows and all text stands out", async (colorScheme, width) => {
    for (const source of [
      html(SAMPLE),
      html(HOSTILE_SAMPLE),
      matrixPage([SAMPLE, SAMPLE, SAMPLE, HOSTILE_SAMPLE]),
    ]) {
      const page = await open(source, { width, colorScheme });
      const seen = await page.evaluate(measure);
      expect(seen).toMatchObject({ width, spilled: [], dark: colorScheme === "dark" });
      expect(seen.contrast).toBeGreaterThanOrEqual(4.5);
    }
  });
});

/** Runs in the page. Contrast is the lowest of any text, as WCAG defines it. */
function measure() {
  const luminance = (colour) =>
    colour
      .match(/\d+/g)
      .slice(0, 3)
      .map((channel) => (channel <= 10 ? channel / 3294 : ((channel / 255 + 0.055) / 1.055) ** 2.4))
      .reduce((sum, channel, at) => sum + channel * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = (element) => {
    if (element.matches(".box")) return getComputedStyle(element.querySelector("rect")).fill;
    const { backgroundColor } = getComputedStyle(element);
    return backgroundColor === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : backgroundColor;
  };
  const contrasts = [...document.querySelectorAll("body *:not(title)")]
    .filter((element) => [...element.childNodes].some((child) => child.data?.trim()))
    .map((element) => {
      const { fill, color } = getComputedStyle(element);
      const ratio = luminance(element.matches("text") ? fill : color) / luminance(behind(element));
      return Math.max(ratio, 1 / ratio);
    });
  return {
    width: document.documentElement.scrollWidth,
    dark: luminance(behind(document.body)) < 0.2,
    contrast: Math.min(...contrasts),
    spilled: [...document.querySelectorAll(".box text")]
      .filter((text) => text.getBBox().width > text.parentElement.querySelector("rect").getBBox().width)
      .map((text) => text.textContent),
  };
}
