import type { Requirement } from "../../core/requirement.js";
import type { OUTPUTS } from "./situations.js";

const given = (...kinds: (keyof typeof OUTPUTS)[]): string[] =>
  kinds.map((kind) => `an output that is ${kind}`);
const read = (...kinds: (keyof typeof OUTPUTS)[]): string[] =>
  given(...kinds).map((output) => `a reference to ${output}`);
/** For a feature that other requirements need too, so that only a breakdown is put down to it. */
const breakdownsWith = (feature: string): string[] => [`crash with ${feature}`, `hang with ${feature}`];

export const REQUIREMENTS: Requirement[] = [
  {
    id: "plan.runs-each-once",
    sentence: "A step whose dependencies are all ok calls its tool exactly once.",
    harm: "work",
    essential: [
      "a step whose one dependency is ok",
      "a step whose first dependency is ok and last ok",
      "a call after a failure",
    ],
    owns: ["calls"],
    despite: ["literals"],
  },
  {
    id: "plan.equal-calls-all-run",
    sentence: "Steps with the same tool and arguments each make their own call.",
    harm: "work",
    essential: ["the same call after it gave ok", "the same call after it gave error"],
    owns: ["shared tools"],
  },
  {
    id: "plan.one-call-at-a-time",
    sentence: "No tool is called until the call before it has been answered.",
    harm: "work",
    essential: ["a long call while another step is ready", "a dependent's call while another step is ready"],
    owns: ["overlap", "pauses"],
  },
  {
    id: "plan.stable-order",
    sentence: "Of the steps that are ready, the earliest in the plan comes next, even if it is skipped.",
    harm: "work",
    essential: [
      "a tie, then a lower level",
      "a tie, then a higher level",
      "a tie with ids falling",
      "a call after a skip",
    ],
    owns: ["order"],
  },
  {
    id: "plan.reports-every-step",
    sentence: "Every step is in the order once, and has an entry in the results.",
    harm: "work",
    essential: ["a node on its own", "a step whose status is error", "a step whose status is skipped"],
    owns: ["report"],
  },
  {
    id: "plan.failure-skips-dependents",
    sentence: "A step with a dependency that is not ok is skipped: it makes no call and has no output.",
    harm: "work",
    essential: [
      "a step whose one dependency is error",
      "a step whose one dependency is skipped",
      "a step whose first dependency is ok and last error",
      "a step whose first dependency is error and last ok",
    ],
    owns: ["skip", ...breakdownsWith("failures")],
  },
  {
    id: "plan.error-prefix",
    sentence: "A step's status is error if its output begins with exactly `error:`, and otherwise ok.",
    harm: "work",
    essential: given(
      "an error",
      "an error with no space after its colon",
      "`error` with no colon",
      "`error:` in another case",
      "`error:` after other text",
    ),
    owns: ["status"],
  },
  {
    id: "plan.output-verbatim",
    sentence: "A step's output in the results is its tool's own string, unparsed.",
    harm: "work",
    essential: given("an error", "padded with spaces", "a JSON number", "a JSON array or object"),
    owns: ["output", ...breakdownsWith("odd outputs")],
  },
  {
    id: "plan.references-replaced",
    sentence: "Each top-level argument that is exactly `$` and a dependency's id becomes that step's output.",
    harm: "work",
    essential: [
      "references to two dependencies",
      "two references to one dependency",
      ...read("zero, false, null or empty"),
    ],
    owns: ["reference", "value", ...breakdownsWith("references")],
  },
  {
    id: "plan.earlier-step-references",
    sentence: "A reference may also name any step that has already run with status ok.",
    harm: "work",
    essential: ["a reference to an indirect dependency", "a reference to an unrelated step"],
    owns: ["earlier references"],
  },
  {
    id: "plan.outputs-parsed",
    sentence: "An output is put in as the JSON value that it spells, or as it stands if it is not JSON.",
    harm: "work",
    essential: read(
      "a JSON number",
      "a JSON string",
      "a JSON array or object",
      "digits that are not JSON",
      "plain text",
    ),
    owns: ["value with odd inputs", ...breakdownsWith("odd inputs")],
  },
  {
    id: "plan.no-second-scan",
    sentence: "What was put in is not scanned for references again.",
    harm: "work",
    essential: [
      "a reference to an output that spells a reference",
      "a reference to JSON that holds a reference",
    ],
    owns: ["dollar outputs"],
  },
  {
    id: "plan.other-arguments-unchanged",
    sentence: "Every other argument reaches the tool unchanged, whatever dollar signs it holds.",
    harm: "work",
    essential: [
      "a literal with no dollar sign",
      "a dollar sign that names no step",
      "a reference inside a text",
      "a reference inside an array or object",
    ],
    owns: ["literal", "literals"],
  },
];
