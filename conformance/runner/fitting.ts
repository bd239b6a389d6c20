// Makes a case fit to be sent: within the adapter's claims and limits, and without the features that are avoided.
import { featuresOf, type TestCase } from "../core/case-kind.js";
import type { Terms } from "../core/requirement.js";
import type { LimitName, Limits } from "../protocol/limits.js";

/** Taking out one feature can bring in another, but not for ever. */
const MOST_REMOVALS = 20;

export function limitAgainst(testCase: TestCase, limits: Limits): LimitName | undefined {
  const { avoid = [] } = limits;
  const features = avoid.length > 0 ? featuresOf(testCase) : [];
  return avoid.find((name) => features.includes(name)) ?? testCase.kind.brokenLimit?.(testCase.data, limits);
}

export function maySend(testCase: TestCase, { claims, limits }: Terms): boolean {
  return testCase.kind.sendable(testCase.data, claims) && !limitAgainst(testCase, limits);
}

/** The case as its kind fits it to the limits, if it may then be sent. */
export function fitted({ kind, data }: TestCase, terms: Terms): TestCase | undefined {
  const testCase = { kind, data: kind.fitted?.(data, terms.limits) ?? data };
  return maySend(testCase, terms) ? testCase : undefined;
}

/** The nearest case that may be sent and has none of these combinations of features. Of each it loses the first. */
export function avoiding(
  testCase: TestCase,
  combinations: readonly string[][],
  terms: Terms,
): TestCase | undefined {
  const avoided = [...(terms.limits.avoid ?? []).map((name) => [name]), ...combinations];
  let nearest: TestCase | undefined = testCase;
  for (let removals = 0; nearest && removals < MOST_REMOVALS; removals++) {
    const features: string[] = avoided.length > 0 ? featuresOf(nearest) : [];
    const [feature] = avoided.find((all) => all.every((each) => features.includes(each))) ?? [];
    if (feature === undefined) return fitted(nearest, terms);
    nearest = nearest.kind
      .without(nearest.data, feature)
      .find(({ kind, data }) => kind.sendable(data, terms.claims));
  }
  return undefined;
}
