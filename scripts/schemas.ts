import { z } from "zod";
import { settingsFile } from "../cli/settings.js";
import { reportSchema } from "../conformance/core/report.js";
import { probeFile } from "../conformance/probe/probe.js";
import { KINDS, PROFILES } from "../conformance/profiles/index.js";
import { HELLO, PING } from "../conformance/protocol/messages.js";
import type { Method } from "../conformance/protocol/method.js";
import { baselineFile } from "../conformance/stored/baseline.js";
import { caseFile } from "../conformance/stored/corpus.js";

/** The text of each file in spec/schemas, by name. */
export function schemaFiles(): Map<string, string> {
  const schemas = new Map<string, z.ZodType>();
  const methods: Method[] = [
    HELLO,
    PING,
    ...PROFILES.flatMap(({ methods, callbacks = [] }) => [...methods, ...callbacks]),
  ];
  for (const { name, params, result, documented = result, refusal } of methods) {
    schemas.set(`${name}.params`, params);
    schemas.set(`${name}.result`, refusal ? z.union([documented, refusal]) : documented);
  }
  const cases = [...KINDS.values()].map(({ name, schema }) =>
    caseFile.extend({ kind: z.literal(name), data: schema }),
  );
  schemas.set("report", reportSchema).set("baseline", baselineFile).set("case", z.union(cases));
  schemas.set("settings", settingsFile).set("probe", probeFile);

  return new Map(
    [...schemas].map(([name, schema]) => {
      // As input, an object may hold fields that its schema does not name.
      const json = {
        title: name,
        ...z.toJSONSchema(schema, { io: "input", unrepresentable: "any", override: withUnboundedIntegers }),
      };
      return [`${name}.json`, `${JSON.stringify(json, null, 2)}\n`];
    }),
  );
}

/** JSON has one kind of integer, where the harness has numbers and bigints. */
function withUnboundedIntegers({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.anyOf)
    jsonSchema.anyOf = jsonSchema.anyOf.filter((option) => Object.keys(option).length > 0);
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}
