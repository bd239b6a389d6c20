import { describe, expect, it } from "vitest";
import { ancestorsIn } from "../../src/model/order.js";
import { featuresOf } from "../core/case-kind.js";
import { unclaimed } from "../core/requirement.js";
import { acyclicGraphs, directedGraphs } from "../generators/exhaustive.js";
import { LARGEST_CASE, partOf } from "../generators/part.js";
import { drawFor } from "../generators/random.js";
import { chain, named, range } from "../generators/shapes.js";
import { isValid, reasonsOf } from "../generators/validity.js";
import { flawIn } from "../protocol/claims.js";
import { AVOIDABLE } from "../protocol/limits.js";
import { CaseStream } from "../runner/case-stream.js";
import { Evidence } from "../runner/evidence.js";
import { avoiding, maySend } from "../runner/fitting.js";
import { PROFILES } from "./index.js";

const SINGLE_LIMITS = [{ nodes: 4 }, { workers: 2 }, ...AVOIDABLE.map((name) => ({ avoid: [name] }))];

/** As many capabilities as go together. `scale` does not go with `limits.nodes`. */
function mostClaims(profile, limits) {
  const wanted = profile.capabilities.filter((name) => name !== "scale" || !limits.nodes);
  const claims = new Set();
  for (const name of [...wanted, ...wanted]) if (flawIn(claims.add(name), profile)) claims.delete(name);
  return claims;
}

const sample = (profile, terms, count) =>
  range(count).map((index) =>
    drawFor([1, index], (random) =>
      profile.draw(random, { ...terms, index, opening: false, thorough: false }),
    ),
  );

describe.each(PROFILES)("the cases of $name", (profile) => {
  it.each([
    ["every capability", mostClaims(profile, {})],
    ["none", new Set()],
  ])("are sendable, and survive being saved, with %s", (_, claims) => {
    for (const { kind, data } of sample(profile, { claims, limits: {} }, 60)) {
      const saved = JSON.parse(JSON.stringify(data));
      expect(profile.kinds).toContain(kind);
      expect(kind.schema.parse(saved)).toEqual(saved);
      expect(kind.sendable(saved, claims)).toBe(true);
    }
  });

  it("can do without each of their features", () => {
    const terms = { claims: mostClaims(profile, {}), limits: {} };
    for (const testCase of sample(profile, terms, 40))
      for (const feature of featuresOf(testCase)) {
        const rest = avoiding(testCase, [[feature]], terms);
        expect(rest ? featuresOf(rest) : []).not.toContain(feature);
      }
  });

  it.each(SINGLE_LIMITS)("nearly all fit within %j", (limits) => {
    const terms = { claims: mostClaims(profile, limits), limits };
    const fitting = sample(profile, terms, 20).flatMap((testCase) => avoiding(testCase, [], terms) ?? []);
    expect(fitting.filter((testCase) => maySend(testCase, terms)).length).toBeGreaterThanOrEqual(15);
  });

  const tightest = { nodes: 4, avoid: AVOIDABLE.filter((name) => name !== "cycles") };
  it.each([{}, ...SINGLE_LIMITS, tightest])(
    "meet every essential situation in the opening under %j",
    (limits) => {
      const terms = { claims: mostClaims(profile, limits), limits };
      const inForce = profile.requirements.filter((each) => unclaimed(each, terms.claims).length === 0);
      const evidence = new Evidence(inForce, terms);
      const stream = new CaseStream(profile, terms, evidence, { seed: 1, runs: 0, withoutSmall: true }, []);
      for (let next = stream.next(); next && stream.inOpening; next = stream.next())
        evidence.add(next.situations, 0);
      expect(
        inForce.flatMap((each) => evidence.missing(each).map(([what]) => `${each.id}: ${what}`)),
      ).toEqual([]);
    },
  );
});

it("plants cycles of every length, with and without an acyclic part", () => {
  const order = PROFILES.find(({ name }) => name === "order");
  const shapes = sample(order, { claims: new Set(), limits: { nodes: 24 } }, 600)
    .filter(({ data }) => reasonsOf(data.nodes).includes("cycle"))
    .map(({ data: { nodes } }) => {
      const ancestors = ancestorsIn(nodes);
      const onCycle = nodes.filter(({ id, depends_on }) =>
        depends_on.some((other) => other === id || ancestors(other).includes(id)),
      );
      return { length: onCycle.length, whole: onCycle.length === nodes.length };
    });
  expect(shapes.map(({ length }) => length)).toEqual(expect.arrayContaining([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]));
  expect(new Set(shapes.map(({ whole }) => whole))).toEqual(new Set([true, false]));
});

it("lists every directed graph: 1, 3 and 25 are acyclic, of 2, 16 and 512", () => {
  expect([[...acyclicGraphs(3)].length, [...directedGraphs(3)].length]).toEqual([29, 530]);
});

it("cuts a graph that is too large down to a valid part with its edges", () => {
  const part = drawFor([1], (random) => partOf(random, named(chain(3 * LARGEST_CASE))));
  expect([part.length, isValid(part)]).toEqual([LARGEST_CASE, true]);
  expect(part.flatMap(({ depends_on }) => depends_on)).toHaveLength(LARGEST_CASE - 1);
});
