import { markdownTable } from "markdown-table";
import { PROFILES, type Profile } from "./faults/catalogue.js";

/** What one build's default check made of one fault. */
export interface Outcome {
  profile: Profile;
  name: string;
  /** The lowest mark within which it was caught, or null if there is none. */
  within: number | null;
  /** The requirements that the whole check failed. */
  blamed: string[];
  /** One of those is a requirement that the fault names. */
  rightlyBlamed: boolean;
  cards: number;
}

export interface Results {
  unseen: 1;
  seed: number;
  outcomes: Outcome[];
}

export interface Scale {
  unit: string;
  marks: number[];
}

const RUNS: Scale = { unit: "runs", marks: [5, 10, 20, 60, 200] };
const REQUESTS: Scale = { unit: "requests", marks: [100, 300, 1000, 2000, 10_000] };

export const scaleOf = (profile: Profile): Scale =>
  ["tracker", "board"].includes(profile) ? REQUESTS : RUNS;

const caught = ({ blamed }: Outcome): boolean => blamed.length > 0;

function percent(outcomes: Outcome[], holds: (outcome: Outcome) => boolean): number {
  return Math.round((100 * outcomes.filter(holds).length) / Math.max(outcomes.length, 1));
}

/** The percentage that is caught within each mark of its own scale, and then at all. */
export function catchRates(outcomes: Outcome[]): number[] {
  const soon = RUNS.marks.map((_, place) =>
    percent(
      outcomes,
      ({ profile, within }) => within !== null && scaleOf(profile).marks.indexOf(within) <= place,
    ),
  );
  return [...soon, percent(outcomes, caught)];
}

export function table({ outcomes }: Results): string {
  function row(label: string, own: Outcome[]): string[] {
    const shares = [
      ...catchRates(own),
      percent(own.filter(caught), ({ rightlyBlamed }) => rightlyBlamed),
      percent(own.filter(caught), ({ cards }) => cards === 1),
    ];
    return [label, `${own.length}`, ...shares.map((share) => `${share}%`)];
  }
  const marks = RUNS.marks.map((runs, place) => `${runs} / ${REQUESTS.marks[place]?.toLocaleString("en")}`);
  const heading = ["Profile", "Faults", ...marks, "At all", "Right blame", "One card"];
  const rows = PROFILES.flatMap((profile) => {
    const own = outcomes.filter((outcome) => outcome.profile === profile);
    return own.length > 0 ? [row(`${profile} (${scaleOf(profile).unit})`, own)] : [];
  });
  return `Faults caught within so many runs / requests. Blame and cards are shares of those caught at all.

${markdownTable([heading, ...rows, row("all", outcomes)], { align: heading.map((_, at) => (at ? "r" : "l")) })}`;
}
