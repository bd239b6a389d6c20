import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { SERVE } from "../../cli/fixtures/checked.js";
import { dagcheck, ROOT, scratch } from "../../cli/fixtures/dagcheck.js";

const DATA = join(ROOT, "../shared/data");
const { graphs } = JSON.parse(readFileSync(join(DATA, "expected.json"), "utf8"));

// Whichever requirement of a profile is chosen, the cases on the graph are sent, and any failure in them is named.
const ONE_OF_EACH = ["order.stable", "plan.stable-order", "graph.limit", "tracker.new-is-empty", "board.ids"];

it("there are seven real graphs", () => expect(Object.keys(graphs)).toHaveLength(7));

it.each([
  ["beads/beads.jsonl", 582 - 193, 162 - 78],
  ["beads/gastown.jsonl", 2669 - 1, 313],
])("%s has %i tasks and %i edges without its deleted issues", async (name, tasks, edges) => {
  const { stdout } = await dagcheck(["inspect", join(DATA, name), "--json"]);
  expect(JSON.parse(stdout).summary).toMatchObject({ tasks, edges });
});

describe.each(Object.keys(graphs))("%s", (name) => {
  const figures = graphs[name].rules[graphs[name].default_rule];
  // The figures count beads' dependencies on other projects as dangling.
  const dangling_refs = figures.dangling_refs.filter(({ depends_on }) => !depends_on.startsWith("external:"));
  const known = { ...figures, dangling_refs, dangling: dangling_refs.length };

  it("gives the known figures", async () => {
    // The figures count beads' deleted issues as tasks, so those are given another status.
    const input = readFileSync(join(DATA, name), "utf8").replaceAll('"tombstone"', '"closed"');
    const { code, stdout } = await dagcheck(["inspect", "-", "--json"], { input });
    const { summary, dangling, widest_failures } = JSON.parse(stdout);
    const { tasks, edges, duplicate_ids, cycles, longest_chain, max_reach } = known;
    expect(summary).toEqual({
      tasks,
      edges,
      dangling: known.dangling,
      duplicate_ids,
      cycles,
      longest_chain,
      widest_failure: max_reach.count,
    });
    const pairs = (list) => list.map(({ task, depends_on }) => `${task} ${depends_on}`).sort();
    expect(pairs(dangling)).toEqual(pairs(known.dangling_refs));
    const tied = widest_failures.filter(({ takes_down }) => takes_down === max_reach.count);
    expect(tied.map(({ id }) => id)).toEqual(max_reach.tasks.slice(0, 5));
    expect(code).toBe(known.dangling > 0 ? 1 : 0);
  });

  it("is a workload that the reference passes", async () => {
    const report = join(scratch(), "report.json");
    const { code, stdout, stderr } = await dagcheck([
      "check",
      "--graph",
      join(DATA, name),
      "--only",
      ONE_OF_EACH.join(),
      "--runs",
      "17",
      "--seed",
      "1",
      "--json",
      report,
      "--",
      ...SERVE,
    ]);
    expect(code, stdout + stderr).toBe(0);
    const { settings, requirements } = JSON.parse(readFileSync(report, "utf8"));
    expect(settings.graph).toEqual(expect.any(String));
    expect(requirements.flatMap(({ seenFailing = [] }) => seenFailing)).toEqual([]);
    expect((stdout + stderr).includes(`left out ${known.dangling} dangling`)).toBe(known.dangling > 0);
  });
});
