import { traced } from "../../../core/case-kind.js";
import { isValid } from "../../../generators/validity.js";
import type { AdapterPool } from "../../../protocol/adapter-pool.js";
import { isRefusal, type ParamsOf } from "../../../protocol/method.js";
import { wrongRefusal } from "../../nodes/refusals.js";
import { GraphDriver } from "../driver.js";
import { suspectsOf } from "../features/index.js";
import { firstState } from "../prediction.js";
import { RUN, STEP_RUN } from "../protocol.js";
import { resumed, runsOf, type Script, ScriptCursor, sentPartOf, settles } from "../script.js";
import type { GraphTrace } from "../trace.js";

/** Counted for a pool and not for a process, since a run may resume one of a process that was killed. */
const lastRun = new WeakMap<AdapterPool, number>();

export async function runScript(script: Script, pool: AdapterPool): Promise<GraphTrace> {
  const first = await traceOf(script, pool, false);
  const doubtful = script.recheck && first.startedAfterError && !first.mismatch && !first.breakdown;
  return doubtful ? traceOf(script, pool, true) : first;
}

async function traceOf(script: Script, pool: AdapterPool, patient: boolean): Promise<GraphTrace> {
  const trace: GraphTrace = { script, nodes: script.nodes, timeline: [], runs: [] };
  await traced(trace, () =>
    isValid(script.nodes) ? runSeries(trace, pool, patient) : runInvalid(trace, pool),
  );
  trace.mismatch = wrongRefusal(trace) ?? trace.mismatch;
  if (trace.mismatch && trace.state) trace.mismatch.suspects = suspectsOf(trace.state, trace.mismatch.step);
  return trace;
}

function paramsOf({ nodes, input, concurrency, targets }: Script, pool: AdapterPool): ParamsOf<typeof RUN> {
  const run = (lastRun.get(pool) ?? 0) + 1;
  lastRun.set(pool, run);
  return { run, steps: nodes.map(sentPartOf), input, concurrency, targets };
}

async function runSeries(trace: GraphTrace, pool: AdapterPool, patient: boolean): Promise<void> {
  const { script } = trace;
  const runs = runsOf(script);
  const cursor = new ScriptCursor(script.nodes);
  const path = runs.length > 1 && pool.claims.has("durable") ? pool.folder("run-") : undefined;
  let state = firstState(script, pool.claims);
  let resumes: number | undefined;
  for (const [index, scripted] of runs.entries()) {
    const changed = scripted.changed?.length ? scripted.changed : undefined;
    const params = { ...paramsOf(script, pool), resumes, changed, path };
    const plan = { params, state, scripted, cursor, patient };
    const record = await new GraphDriver(plan, trace, pool, await pool.session()).drive();
    if (record) trace.runs.push(record);
    const planned = runs[index + 1];
    const following = record && planned && resumed(record.last, planned);
    if (!following) return;
    trace.timeline.push({ event: "resumed" });
    trace.results = undefined;
    state = following;
    resumes = params.run;
  }
}

/** Nothing of an invalid graph may start. After the refusal, that holds only for a step with dependencies. */
async function runInvalid(trace: GraphTrace, pool: AdapterPool): Promise<void> {
  const session = await pool.session();
  const params = paramsOf(trace.script, pool);
  const result = session.ask(RUN, params);
  const started = (): boolean => trace.firstStarted !== undefined;
  session.listen(STEP_RUN, ({ run, id }) => {
    const hasDependencies = trace.nodes.find((node) => node.id === id)?.depends_on.length;
    if (run === params.run && !started() && (!result.value || hasDependencies)) {
      trace.firstStarted = id;
      trace.timeline.push({ event: "started", step: id });
    }
    return false;
  });
  await session.until(() => started() || result.value !== undefined);
  if (started()) return pool.windUp(() => result.value !== undefined);

  trace.timeline.push({ event: "result" });
  if (isRefusal(result.value)) trace.refusal = result.value;
  else trace.accepted = result.value;
  if (settles(trace.script, "result")) await session.happensWithin(pool.settle, started);
}
