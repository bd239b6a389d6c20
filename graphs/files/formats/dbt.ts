import { Flaw } from "../json/source.js";
import { asId, asList, asObject, entries, field, has, quote } from "../json/values.js";
import { type Format, onlyDocument } from "./format.js";
import { WHAT_IS_READ } from "./names.js";

export const dbt: Format = {
  recognises: ([root]) =>
    has(root, "parentmap") ||
    (root.kind === "object" && root.keys.includes("_invocation_id")) ||
    has(field(root, "metadata"), "dbtschemaversion"),

  read(documents) {
    const root = onlyDocument(documents);
    const parentMap = field(root, "parentmap");
    if (!parentMap)
      throw new Flaw(
        root.at,
        `found no "parent_map"; of dbt's files, give the manifest.json that \`dbt parse\` writes. ${WHAT_IS_READ}`,
      );
    return {
      nodes: entries(asObject(parentMap, '"parent_map"')).map(([id, parents]) => ({
        id: asId({ kind: "string", at: parents.at, text: id }, "an id"),
        depends_on: asList(parents, `the parents of ${quote(id)}`).map((parent) => asId(parent, "a parent")),
        at: parents.at,
      })),
    };
  },
};
