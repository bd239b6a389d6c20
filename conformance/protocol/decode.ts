import { isInteger, parse } from "lossless-json";
import { z } from "zod";
import { quote, quoteUpTo } from "../../text/excerpt.js";
import { Breakdown } from "./breakdown.js";
import { isRefusal, type Method } from "./method.js";
import { firstIssue, issueInWords } from "./shape.js";

export type MessageId = number | string;

/** Enough for a stack trace, which is what `error.data` usually holds. */
const ERROR_DATA_KEPT = 2000;
const BYTE_ORDER_MARK = /^\ufeff/;

type Message =
  | { type: "request"; id: string | undefined; method: string; params: unknown }
  | { type: "result"; id: MessageId | undefined; result: unknown }
  | { type: "error"; id: MessageId | undefined; error: string };

/** A request's id as JSON text. A number beyond 2^53 must go back digit for digit, and `JSON.parse` rounds it. */
function idText(id: MessageId, line: string): string {
  if (typeof id === "string" || Math.abs(id) <= Number.MAX_SAFE_INTEGER) return JSON.stringify(id);
  try {
    return String((parse(line) as { id: unknown }).id);
  } catch {
    return JSON.stringify(id);
  }
}

/** The result in a reply with its integers beyond 2^53 as bigints, if it may have any. */
export function exactResult(line: string): unknown {
  if (!/\d{16}/.test(line)) return undefined;
  const parseNumber = (text: string): number | bigint =>
    isInteger(text) && !Number.isSafeInteger(Number(text)) ? BigInt(text) : Number(text);
  const options = { parseNumber, onDuplicateKey: ({ newValue }: { newValue: unknown }) => newValue };
  try {
    return (parse(line.replace(BYTE_ORDER_MARK, ""), null, options) as { result: unknown }).result;
  } catch {
    // It is nested too deeply for this parser.
    return undefined;
  }
}

function errorInWords(error: { message?: unknown; data?: unknown }): string {
  const { message, data } = error;
  if (typeof message !== "string") return `the error ${quote(error)}`;
  const details =
    data === undefined || data === null ? "" : ` with the data ${quoteUpTo(ERROR_DATA_KEPT, data)}`;
  return `the error ${quote(message)}${details}`;
}

/** Reads one line from an adapter, or throws the `Breakdown` that it is. */
export function decode(line: string): Message {
  const notAMessage = (why: string): Breakdown =>
    new Breakdown("garbage", `a line that ${why}: ${quote(line)}`);
  let value: unknown;
  try {
    value = JSON.parse(line.replace(BYTE_ORDER_MARK, ""));
  } catch {
    throw notAMessage("is not JSON");
  }
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw notAMessage("is not a JSON object");

  const fields = value as Record<string, unknown>;
  if (fields.jsonrpc !== "2.0") throw notAMessage('lacks "jsonrpc": "2.0"');
  const id = typeof fields.id === "number" || typeof fields.id === "string" ? fields.id : undefined;
  if (typeof fields.method === "string") {
    return {
      type: "request",
      id: id === undefined ? id : idText(id, line),
      method: fields.method,
      params: fields.params,
    };
  }
  if (fields.error !== undefined && fields.error !== null)
    return { type: "error", id, error: errorInWords(fields.error) };
  if (!("result" in fields)) throw notAMessage("has no method, result or error");
  if (id === undefined) throw notAMessage("is a reply without an id");
  return { type: "result", id, result: fields.result };
}

/** Gives back `value` itself if it has the shape, and otherwise throws the `Breakdown`. */
export function shaped<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const issue = firstIssue(schema, value);
  if (!issue) return value as T;
  throw new Breakdown("shape", `${what} of the wrong shape (${issueInWords(issue)}): ${quote(value)}`);
}

export function resultOf({ name, result, refusal }: Method, value: unknown): unknown {
  if (isRefusal(value)) {
    if (refusal) return shaped(refusal, value, `a ${name} result`);
    // Where every field is optional, a refusal would pass for "no task" or "done".
    const fields = result instanceof z.ZodObject ? Object.keys(result.shape) : [];
    if (!fields.some((field) => field in value))
      throw new Breakdown("shape", `a refusal, which is no answer to ${name}: ${quote(value)}`);
  }
  // Where nothing is expected, `null` says it as well as `{}`.
  return shaped(result, value ?? {}, `a ${name} result`);
}
