import { quote } from "../../../text/excerpt.js";
import { type CaseKind, testCase, traced } from "../../core/case-kind.js";
import { nodeLines } from "../../core/lines.js";
import type { AdapterPool } from "../../protocol/adapter-pool.js";
import { isRefusal, type ResultOf } from "../../protocol/method.js";
import { featuresIn, withPlainerIds } from "../nodes/features.js";
import { brokenNodeLimit, withFittingIds } from "../nodes/limits.js";
import type { NodeTrace } from "../nodes/node-profile.js";
import { wrongRefusal } from "../nodes/refusals.js";
import { entryOf } from "../nodes/results.js";
import { refusalSituations } from "../nodes/situations.js";
import { smallerPlans, withoutLostReferences } from "./edits.js";
import { FEATURES, profile } from "./features.js";
import { firstMismatch, type PlanAnswer } from "./mismatch.js";
import { type Outcome, openReferences, outcomes } from "./outcomes.js";
import { type PlanCase, planCase, type ScriptedStep } from "./plan-case.js";
import { EXECUTE, TOOL_CALL } from "./protocol.js";
import { planCoverage } from "./situations.js";
import { ScriptedTools } from "./tools.js";

/** No `ping` may be sent during a plan, so only a pause can let a second call overtake a reply. */
const PAUSE_MS = 5;

interface PlanTrace extends NodeTrace {
  nodes: ScriptedStep[];
  /** Empty for an invalid plan. */
  expected: Outcome[];
  accepted?: PlanAnswer;
}

/** One `plan.execute`, with the harness standing in for the tools. */
export const execution: CaseKind<PlanCase, PlanTrace> = {
  name: "plan",
  schema: planCase,
  sendable: ({ nodes }) => openReferences(nodes).size === 0,
  features: (data) => featuresIn(FEATURES, data),
  without: (data, feature) =>
    (FEATURES[feature]?.without(data) ?? []).map((rest) =>
      testCase(execution, { ...rest, nodes: withoutLostReferences(data.nodes, rest.nodes) }),
    ),
  brokenLimit: ({ nodes }, limits) => brokenNodeLimit(nodes, limits),
  fitted: (data, limits) => withFittingIds(data, limits, profile.rename),
  coverage: planCoverage,
  met: (trace, _, predicted) => [...predicted, ...refusalSituations(trace)],

  async run(data, pool) {
    const { nodes } = data;
    const trace: PlanTrace = { nodes, expected: outcomes(nodes) };
    const tools = new ScriptedTools(nodes, trace.expected);
    await traced(trace, async () => {
      const answer = await execute(data, tools, pool);
      if (isRefusal(answer)) trace.refusal = answer;
      else trace.accepted = answer;
    });

    const [first] = tools.calls;
    trace.firstStarted = first?.step?.id ?? first?.tool;
    trace.mismatch =
      wrongRefusal(trace) ??
      tools.overlap ??
      (trace.accepted && firstMismatch(trace.expected, tools.calls, trace.accepted));
    return trace;
  },

  *smaller(data) {
    for (const nodes of smallerPlans(data.nodes)) yield { ...data, nodes };
  },
  renamed: (data) => withPlainerIds(profile, data),

  exhibit({ nodes, expected, accepted }) {
    const statuses = new Map(expected.map(({ step, status }) => [step, status]));
    return {
      size: nodes.length,
      lines: nodeLines("step", nodes, (line, step) => [
        `${line} calls ${step.tool}(${Object.keys(step.arguments).length > 0 ? quote(step.arguments) : ""})`,
        statuses.has(step) ? quote(step.output) : undefined,
      ]),
      nodes: nodes.map((step) => ({
        id: step.id,
        dependsOn: step.depends_on,
        expected: statuses.get(step),
        actual: accepted && (entryOf(accepted.results, step.id)?.status ?? "absent"),
      })),
    };
  },
};

async function execute(
  { nodes, pauses, settles }: PlanCase,
  tools: ScriptedTools,
  pool: AdapterPool,
): Promise<ResultOf<typeof EXECUTE>> {
  const session = await pool.session();
  const pending = session.ask(EXECUTE, { plan: nodes.map(({ output: _, ...step }) => step) });
  const ended = (): boolean => pending.value !== undefined;
  const holdsReplies = pauses || settles;
  session.listen(TOOL_CALL, (call, reply) => {
    // An adapter that calls without end must run into the time-out.
    if (ended() || tools.calls.length > 2 * nodes.length) return false;
    tools.receive(call, reply);
    if (!holdsReplies) tools.release();
    return true;
  });

  for (let hold = settles ? pool.settle : PAUSE_MS; holdsReplies && !ended(); hold = PAUSE_MS) {
    await session.until(() => ended() || tools.unanswered > 0);
    await session.happensWithin(hold, () => ended() || tools.unanswered > 1);
    tools.release();
  }
  return session.reply(pending);
}
