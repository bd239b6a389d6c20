import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../../../../cli/fixtures/dagcheck.js";
import { loadFlock } from "./driver.js";
import { FileLock } from "./file-lock.js";

test.each(["linux", "darwin"])("the lock that is used on %s has one holder at a time", (platform) => {
  const file = join(scratch(), "tasks.db");
  // The binary is chosen by platform, so it is loaded first.
  loadFlock();
  const stub = vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  onTestFinished(() => stub.mockRestore());
  const [first, second] = [new FileLock(file, 0), new FileLock(file, 20)];
  expect(() => first.hold(() => second.hold(() => {}))).toThrow(expect.objectContaining({ reason: "busy" }));
  expect(second.hold(() => "free")).toBe("free");
  first.close();
  second.close();
});
