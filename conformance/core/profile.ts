import type { Random } from "../generators/random.js";
import type { Node } from "../protocol/messages.js";
import type { ProfileProtocol } from "../protocol/profile-protocol.js";
import type { CaseKind, TestCase } from "./case-kind.js";
import type { Requirement, Terms } from "./requirement.js";

/** What a generator may rely on. */
export interface Scope extends Terms {
  /** The case's number, from 0. It lets a generator make its few large or costly cases without leaving that to luck. */
  index: number;
  /** The case is a candidate for the opening, so it should be dense and cheap. */
  opening: boolean;
  thorough: boolean;
}

/** Small cases that are run in full. */
export interface SmallCases {
  /** The id of the requirement whose row names them. */
  of: string;
  /** As in "every DAG on up to 3 nodes". */
  name: string;
  cases: Iterable<TestCase>;
}

/** The part of a profile that only the harness needs. `runner/case-stream.ts` makes one stream of its cases. */
export interface Suite {
  /** In the order of the spec. One of them owns `crash`, and one `hang`. */
  requirements: Requirement[];
  /** Every kind that a saved case may have. */
  kinds: CaseKind[];
  /** A case so plain that an adapter which breaks down on it is not worth asking more. */
  simplest: TestCase;
  /**
   * Candidates for the opening that are not drawn, such as the shapes of `scale`. Those that may not be sent are
   * left out. While some essential situation has no candidate, more are drawn, with a seed that never changes.
   */
  written?(terms: Terms): TestCase[];
  /** A case within the claims and `limits.nodes`. The features that `limits.avoid` names are taken out afterwards. */
  draw(random: Random, scope: Scope): TestCase;
  /** How many cases are drawn for each of `--runs`. */
  casesPerRun: number | ((terms: Terms) => number);
  small?(terms: Terms, thorough: boolean): SmallCases[];
  /** A case on the user's own graph, or nothing if that graph does not suit. */
  onGraph?(random: Random, nodes: Node[], terms: Terms): TestCase | undefined;
}

export interface Profile extends ProfileProtocol, Suite {}
