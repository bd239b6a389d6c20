// Which call a wrong answer is put down to. A read shows a fault, but most often a write has caused it.
import { isDeepStrictEqual } from "node:util";
import { find } from "../../../src/model/board.js";
import { isRefusal } from "../../protocol/method.js";
import type { WrongAnswer } from "../histories/rules.js";
import { isWrite, type Made, moveOf } from "./calls.js";
import { type Flaw, flawsIn } from "./judge.js";

const wrote = ({ call }: Made): boolean => isWrite(call);

export function judge(made: Made, past: Made[]): WrongAnswer | undefined {
  const [flaw] = flawsIn(made);
  if (!flaw) return undefined;
  const { about: _, ...difference } = flaw;
  const aspect = aspectOf(made, flaw, past);
  return { aspect, ...difference, hint: aspect === "cancel" ? cancelHint(made, flaw) : undefined };
}

function cancelHint({ after, claims }: Made, { about, task = "" }: Flaw): string | undefined {
  if (about !== "readiness" || find(after.tasks, task)?.state !== "open") return undefined;
  return claims.has("cancel-frees")
    ? "If a cancelled task goes on blocking by design, claim cancel-blocks in place of cancel-frees."
    : "If a cancelled task frees its dependents by design, claim cancel-frees in place of cancel-blocks.";
}

function aspectOf(made: Made, flaw: Flaw, past: Made[]): string {
  const view = made.call.op;
  const written = past.findLast(wrote);
  if (flaw.about === "id") return "id";
  if (wrote(made) || view === "next" || flaw.about === "answer") return moveOf(made);
  if (!written) return "new";
  if (flaw.about === "removed task") return "remove";
  if (flaw.about === "unknown task")
    return past.some(({ call, answer }) => call.op === "add" && isRefusal(answer)) ? "refusal" : view;

  const sinceRight = past.slice(past.findLastIndex(({ call }) => call.op === view) + 1);
  if (wasTakenByNext(sinceRight, flaw)) return "next";
  // `ready` is read after nearly every write, so the last write made it wrong.
  return view === "ready" ? ofEffect(written, flaw) : ofListing(sinceRight, flaw);
}

/** Whether `next` gave an open task that has since stopped being open for no other reason. */
function wasTakenByNext(calls: Made[], { task = "", expected, about }: Flaw): boolean {
  if (expected !== (about === "state" ? "open" : "ready")) return false;
  const concerns = ({ call, answer, before }: Made): boolean =>
    isWrite(call)
      ? call.id === task
      : call.op === "next" && (answer as { id?: unknown }).id === before.ids.get(task);
  return calls.findLast(concerns)?.call.op === "next";
}

/** `list` is read less often, so the cause is the last write that had to do with the wrong entry. */
function ofListing(calls: Made[], flaw: Flaw): string {
  const { task = "", about } = flaw;
  const field = about === "state" ? "state" : "depends_on";
  const written = calls.findLast((made) => {
    const { call, before, after, answer } = made;
    if (call.op === "add") return call.id !== task && field === "depends_on" && reusesId(made);
    const [was, is] = [before, after].map(({ tasks }) => find(tasks, task)?.[field]);
    return !isDeepStrictEqual(was, is) || (isWrite(call) && isRefusal(answer) && call.id === task);
  });
  if (written) return ofEffect(written, flaw);
  return about === "state" && calls.some((made) => wrote(made) && made.call.op !== "add")
    ? "side effect"
    : "list";
}

function ofEffect(made: Made, { task }: Flaw): string {
  if (isRefusal(made.answer)) return "refusal";
  return made.call.op === "add" && made.call.id !== task && reusesId(made) ? "remove" : moveOf(made);
}

function reusesId({ call, before, after }: Made): boolean {
  return (
    call.op === "add" &&
    [...before.ids.values()].some((id) => id !== undefined && id === after.ids.get(call.id))
  );
}
