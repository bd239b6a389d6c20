// The requirements on ids and on the shape of the graph, which are the same in `order`, `plan` and `graph`.
import type { Essential, Requirement, Terms } from "../../core/requirement.js";
import { avoids } from "../../protocol/limits.js";
import { sendableFaults } from "./draw.js";
import type { NodeCase, NodeProfile } from "./node-profile.js";
import { SHAPE } from "./situations.js";

function cycles({ limits }: Terms): Essential[] {
  if (avoids(limits, "cycles")) return [];
  const { selfLoop, shortCycle, longCycle, partialCycle } = SHAPE;
  return [
    !avoids(limits, "self-loops") && selfLoop,
    shortCycle,
    longCycle,
    !avoids(limits, "partial-cycles") && partialCycle,
  ];
}

export function nodeRequirements<Case extends NodeCase>({
  name,
  validates,
}: NodeProfile<Case>): Requirement[] {
  const early = name === "order" ? "" : " before anything runs";
  const ifSent = (terms: Terms, fault: "duplicate" | "unknown"): Essential =>
    sendableFaults(terms, validates).includes(fault) && SHAPE[fault];
  return [
    {
      id: `${name}.accepts-valid`,
      sentence: "A graph with no cycle, duplicate id or unknown dependency gets a result, and not a refusal.",
      harm: "work",
      essential: ({ limits }) => [
        SHAPE.forward,
        !avoids(limits, "fan-out") && SHAPE.diamond,
        !avoids(limits, "empty") && SHAPE.empty,
      ],
      owns: ["refused", "crash", ...(name === "graph" ? [] : ["hang"])],
    },
    {
      id: `${name}.refuses-cycles`,
      sentence: `A cycle of any length, anywhere in the graph, is refused${early}.`,
      harm: "input",
      essential: cycles,
      owns: ["unrefused cycle"],
    },
    {
      id: `${name}.refuses-duplicates`,
      sentence: `An id that is used twice is refused${early}.`,
      needs: validates,
      harm: "input",
      essential: (terms) => [ifSent(terms, "duplicate")],
      owns: ["unrefused duplicate"],
    },
    {
      id: `${name}.refuses-unknown`,
      sentence: `A dependency on an id that is not there is refused${early}.`,
      needs: validates,
      harm: "input",
      essential: (terms) => [ifSent(terms, "unknown")],
      owns: ["unrefused unknown"],
    },
    {
      id: `${name}.reason-is-true`,
      sentence: "The reason in a refusal, if there is one, is true of the input.",
      harm: "input",
      essential: (terms) => [...cycles(terms), ifSent(terms, "duplicate"), ifSent(terms, "unknown")],
      onlyIf: { situation: SHAPE.reason, otherwise: "no refusal gave a reason" },
      owns: ["reason"],
    },
    {
      id: `${name}.cycle-is-real`,
      sentence: "The cycle in a refusal, if there is one, is real and repeats no id.",
      harm: "input",
      essential: (terms) => [
        ...cycles(terms),
        !avoids(terms.limits, "cycles") && !avoids(terms.limits, "fan-out") && SHAPE.behindCycle,
      ],
      onlyIf: { situation: SHAPE.namedCycle, otherwise: "no refusal named a cycle" },
      owns: ["named cycle"],
    },
    {
      id: `${name}.repeats-count-once`,
      sentence: "A dependency that is listed more than once counts once.",
      harm: "input",
      essential: ({ limits }) => [!avoids(limits, "repeats") && SHAPE.repeat],
      owns: ["repeats"],
    },
    {
      id: `${name}.ids-are-exact`,
      sentence: "Any non-empty string is an id, and ids are compared exactly.",
      harm: "input",
      essential: ({ limits }) =>
        avoids(limits, "odd-ids") ? [] : [SHAPE.builtIn, SHAPE.sameNumber, SHAPE.sameLetters],
      owns: ["odd-ids"],
    },
  ];
}
