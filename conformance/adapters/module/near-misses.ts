import { distance } from "fastest-levenshtein";
import type { Names } from "./description.js";

/** A note for each name that was looked for in vain, where a name that is nearly the same is there. */
export function nearMisses({ owner, has, wanted }: Names): string[] {
  const unread = has.filter((name) => !wanted.includes(name));
  return wanted
    .filter((name) => !has.includes(name))
    .flatMap((name) => {
      const found = unread.find((other) => isNear(letters(other), letters(name)));
      if (found === undefined) return [];
      return `has ${found}${owner && ` in ${owner}`}, which dagcheck does not use; did you mean ${name}?`;
    });
}

function letters(name: string): string {
  return name.toLowerCase().replaceAll("_", "");
}

/** The first letter must be right, since `has_dependency` and `link` are no slips for `add_dependency` and `unlink`. */
function isNear(found: string, wanted: string): boolean {
  const sorted = (name: string): string => [...name].sort().join("");
  return (
    found[0] === wanted[0] &&
    (distance(found, wanted) <= wanted.length / 4 || sorted(found) === sorted(wanted))
  );
}
