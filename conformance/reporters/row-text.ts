import type { Counterexample, RequirementResult, TimelineEvent } from "../core/report.js";

// The wording of one row and its counterexample, which all formats share. None of it is escaped yet.

export const STATUS_MARKS = { passed: "✓", failed: "✗", known: "!", unjudged: "?", skipped: "–" } as const;

export const HARM_WORDS = { work: "lost or wrong work", hang: "a hang", input: "odd input" } as const;

/** What sets a counterexample apart from a new failure, to follow its requirement's id. */
export function standing({ status }: RequirementResult): string {
  return status === "known" ? " (known)" : status === "unjudged" ? " (a time-out that did not recur)" : "";
}

export function specPage({ profile }: RequirementResult): string {
  return `spec/${profile}.md`;
}

export function remarks({ note, exhausted, seenFailing = [], counterexample }: RequirementResult): string[] {
  const unnamed = seenFailing.filter((id) => !note?.includes(id));
  return [
    note,
    unnamed.length > 0 && `not chosen, but seen to fail: ${unnamed.join(", ")}`,
    exhausted && `exhausted: ${exhausted}`,
    counterexample?.flaky && "flaky",
    counterexample?.shrinkingCutShort && "not fully shrunk",
  ].filter((remark): remark is string => !!remark);
}

export function difference({
  subject,
  expected,
  actual,
}: Pick<Counterexample, "subject" | "expected" | "actual">): string {
  return `${subject && `${subject}: `}expected ${expected}, got ${actual}`;
}

/** What to bear in mind about a counterexample. */
export function cautions({ flaky, shrinkingCutShort }: Counterexample): string[] {
  return [
    flaky &&
      "This failure is flaky: at least once it did not recur in a fresh process, so it depends on chance, timing or earlier cases.",
    shrinkingCutShort &&
      "This case was not fully shrunk. A smaller one may fail too, and may show that the fault is another requirement's.",
  ].filter((caution) => caution !== undefined);
}

export function stderrLines({ stderr }: Counterexample): string[] {
  return stderr ? stderr.trimEnd().split(/\r?\n/) : [];
}

function inWords({ event, step }: TimelineEvent): string {
  return step === undefined ? event : `${event} ${JSON.stringify(step)}`;
}

export function counterexampleLines(counterexample: Counterexample): string[] {
  const { lines, timeline = [], hint, again } = counterexample;
  const stderr = stderrLines(counterexample);
  return [
    ...lines.map((line) => `  ${line}`),
    ...(timeline.length > 1 ? [`timeline: ${timeline.map(inWords).join(", ")}`] : []),
    difference(counterexample),
    ...(hint ? [`hint: ${hint}`] : []),
    ...cautions(counterexample).map((caution) => `note: ${caution}`),
    ...(stderr.length > 0 ? ["stderr:", ...stderr.map((line) => `  | ${line}`)] : []),
    ...(again ? [`again: ${again}`] : []),
  ];
}
