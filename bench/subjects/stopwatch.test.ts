import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { stopwatchOn } from "./stopwatch.js";

const SPIN = "end = time.process_time() + 0.1\nwhile time.process_time() < end: pass";

/** Times a Python process on one piece of code. */
async function timed(code, ownClock?) {
  const loop = "import os, sys, threading, time\nfor line in sys.stdin: exec(eval(line)); print(flush=True)";
  const python = spawn("python3", ["-c", loop]);
  onTestFinished(() => python.kill());
  const run = (text) => {
    python.stdin.write(`${JSON.stringify(text)}\n`);
    return once(python.stdout, "data");
  };
  await run("pass");
  return stopwatchOn(python.pid, ownClock)(() => run(code));
}

describe.runIf(process.platform === "linux")("the stopwatch", () => {
  const spinning = JSON.stringify(`import time\n${SPIN}`);
  const inChild = `os.spawnl(os.P_WAIT, sys.executable, "python", "-c", ${spinning})`;

  test.each([
    ["the process", SPIN],
    [
      "a thread that has ended",
      `one = threading.Thread(target=exec, args=[${spinning}, {}]); one.start(); one.join()`,
    ],
    ["a child that has ended", inChild],
  ])("counts the processor time of %s", async (_, code) => {
    expect((await timed(code)).processor).toBeGreaterThanOrEqual(0.08e9);
  });

  test("gives no processor time for work that was only waited for", async () => {
    expect(await timed("time.sleep(1)")).not.toHaveProperty("processor");
  });

  test("prefers the adapter's own clock, unless that has missed a child", async () => {
    let reading = 0;
    const ownClock = async () => (reading += 7);
    expect((await timed(SPIN, ownClock)).processor).toBe(7);
    expect((await timed(inChild, ownClock)).processor).toBeGreaterThanOrEqual(0.08e9);
  });
});
