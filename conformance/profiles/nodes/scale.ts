import { z } from "zod";
import { type CaseKind, type Exhibit, mismatchOf, type TestCase, testCase } from "../../core/case-kind.js";
import type { Requirement } from "../../core/requirement.js";
import { chain, fanOutAndIn, ladder, named, type Shape } from "../../generators/shapes.js";
import { markValid } from "../../generators/validity.js";
import { avoids } from "../../protocol/limits.js";
import type { NodeCase, NodeProfile, NodeTrace } from "./node-profile.js";

const DIAMONDS = 40;
const WIDTH = 2000;
/** More than any other case, so that these end the opening. */
const COST = 100;
export const SCALE_TIMEOUT_FACTOR = 10;

export const scaleCase = z.object({
  shape: z.enum(["chain", "ladder", "fan-in"]),
  reversed: z.boolean(),
  failing: z.boolean(),
});
export type ScaleCase = z.infer<typeof scaleCase>;

export function scaleCases({ reversed, failing }: Record<"reversed" | "failing", boolean>): ScaleCase[] {
  const choices = (varies: boolean): boolean[] => (varies ? [false, true] : [false]);
  return scaleCase.shape.shape.options.flatMap((shape) =>
    choices(failing).flatMap((failing) =>
      (shape === "fan-in" ? [reversed] : choices(reversed)).map((reversed) => ({ shape, reversed, failing })),
    ),
  );
}

/** In each shape, everything depends on the first node, and the last depends on everything. */
export function fullShape({ shape }: ScaleCase, length: number): Shape {
  if (shape === "chain") return chain(length);
  return shape === "ladder" ? ladder(DIAMONDS) : fanOutAndIn(WIDTH + 2);
}

/** A fault that shows here too has nothing to do with size. */
export function miniatureShape({ shape }: ScaleCase): Shape {
  return { chain: chain(5), ladder: ladder(2), "fan-in": fanOutAndIn(5) }[shape];
}

/** The shape in miniature, and then as large as it may be without `scale`. */
function ordinaryShapes(large: ScaleCase, { depth, width }: NodeProfile<NodeCase>["sizes"]): Shape[] {
  const largest = { chain: [chain(depth)], ladder: [], "fan-in": [fanOutAndIn(width)] }[large.shape];
  return [miniatureShape(large), ...largest];
}

function inWords(shape: ScaleCase["shape"], length: number): string {
  if (shape === "chain") return `chain of ${length.toLocaleString("en")}`;
  return shape === "ladder" ? `ladder of ${DIAMONDS} diamonds` : `fan-in of ${WIDTH.toLocaleString("en")}`;
}

export function scaleSentence(length: number): string {
  const [chain, ladder, fanIn] = scaleCase.shape.shape.options.map((shape) => inWords(shape, length));
  return `A ${chain}, a ${ladder} and a ${fanIn} are handled like any other case.`;
}

export function scaleExhibit({ shape, reversed, failing }: ScaleCase, nodes: number, size = nodes): Exhibit {
  const line = [
    `a ${inWords(shape, nodes)}`,
    reversed ? "dependents listed first" : "dependencies listed first",
    ...(failing ? ["the root failing"] : []),
  ];
  return { size, lines: [line.join(", ")], nodes: [] };
}

/** The capability `scale` of `order`, `plan` or `graph`: its requirement, its cases and their kind. */
export function scaleOf<Case extends NodeCase, T extends NodeTrace>(
  profile: NodeProfile<Case>,
  ordinary: CaseKind<Case, T>,
  cases: ScaleCase[],
  speedUp: (data: Case) => Case = (data) => data,
): { requirement: Requirement; kind: CaseKind; cases: TestCase[] } {
  const { name, sizes } = profile;
  const build = ({ reversed, failing }: ScaleCase, shape: Shape): Case => {
    // A join's dependencies are reversed with the list, so that the last of them is still the last to be ready.
    const edges = reversed ? shape.map((dependencies) => dependencies.toReversed()) : shape;
    const nodes = named(edges, (position) => `n${position}`);
    const data = speedUp(profile.bare(reversed ? nodes.toReversed() : nodes, failing ? ["n0"] : []));
    markValid(data.nodes);
    return data;
  };
  const situationOf = (large: ScaleCase): string => scaleExhibit(large, sizes.scale).lines.join();
  const kind: CaseKind<ScaleCase, T & { large: ScaleCase }> = {
    name: `${name}-scale`,
    schema: scaleCase,
    timeoutFactor: () => SCALE_TIMEOUT_FACTOR,
    sendable: (_, claims) => claims.has("scale"),
    features: (large) => [
      "scale",
      "width",
      "size",
      ...ordinary.features(build(large, miniatureShape(large))),
    ],
    without: (large, feature) =>
      (feature === "scale" ? ordinaryShapes(large, sizes) : []).map((shape) =>
        testCase(ordinary, build(large, shape)),
      ),
    coverage: (large) => ({
      situations: [situationOf(large)],
      cost: large.shape === "ladder" ? COST / 10 : COST,
    }),
    async run(large, pool) {
      const trace = await ordinary.run(build(large, fullShape(large, sizes.scale)), pool);
      const mismatch = mismatchOf(trace);
      return {
        ...trace,
        large,
        mismatch: mismatch && { ...mismatch, suspects: ["scale"], disproves: undefined },
      };
    },
    exhibit: ({ large, nodes }) => scaleExhibit(large, nodes.length),
  };
  const requirement: Requirement = {
    id: `${name}.scale`,
    sentence: scaleSentence(sizes.scale),
    needs: ["scale"],
    harm: "hang",
    essential: ({ limits }) =>
      cases.filter(({ shape }) => shape === "chain" || !avoids(limits, "fan-out")).map(situationOf),
    owns: ["scale", "width"],
  };
  return { requirement, kind, cases: cases.map((large) => testCase(kind, large)) };
}
