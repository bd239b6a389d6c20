import {
  createJSONRPCErrorResponse,
  isJSONRPCID,
  JSONRPCClient,
  JSONRPCErrorCode,
  JSONRPCErrorException,
  type JSONRPCErrorResponse,
  type JSONRPCID,
  type JSONRPCRequest,
  JSONRPCServer,
} from "json-rpc-2.0";
import { exactJson } from "../../text/exact-json.js";
import type { AskHarness, Service } from "./profile-protocol.js";
import { validParams } from "./valid-params.js";

/** Makes the handlers for one process of an adapter. */
export type Adapter = (ask: AskHarness) => Service;

interface Server {
  receive(line: string): void;
  /** Answers what has been received, then lets go of the list that it holds. */
  finish(): Promise<void>;
  /** The same, but drops the requests that have not begun. */
  abandon(): Promise<void>;
}

interface Outlets {
  send(line: string): void;
  log(text: string): void;
}

/** The adapter's side of the protocol, over any transport. */
export function createServer(adapter: Adapter, { send, log }: Outlets): Server {
  const report = (error: unknown): void => log((error instanceof Error && error.stack) || String(error));
  const client = new JSONRPCClient((message) => send(exactJson(message)));
  const server = new JSONRPCServer({
    errorListener(_, error) {
      if (!(error instanceof JSONRPCErrorException)) report(error);
    },
  });
  server.mapErrorToJSONRPCErrorResponse = errorResponse;
  const { handlers, release } = adapter(async ({ name }, params) => client.request(name, params));
  for (const { method, answer } of handlers)
    server.addMethod(method.name, (params) => answer(validParams(method.params, params)));
  const concurrent = new Set(
    handlers.filter(({ concurrent }) => concurrent).map(({ method }) => method.name),
  );

  let queue = Promise.resolve();
  let abandoned = false;

  async function answer(request: JSONRPCRequest): Promise<void> {
    if (abandoned) return;
    try {
      const reply = await server.receive(request);
      if (reply) send(exactJson(reply));
    } catch (error) {
      report(error);
      send(exactJson(errorResponse(request.id ?? null, error)));
    }
  }

  function receive(line: string): void {
    const message = parse(line);
    const refuse = (code: JSONRPCErrorCode, why: string): void =>
      send(exactJson(createJSONRPCErrorResponse(isJSONRPCID(message?.id) ? message.id : null, code, why)));
    if (!message) {
      refuse(JSONRPCErrorCode.ParseError, "not JSON");
    } else if (message.method === undefined && ("result" in message || "error" in message)) {
      if (!abandoned) client.receive(message as never);
    } else if (typeof message.method !== "string") {
      refuse(JSONRPCErrorCode.InvalidRequest, "a request is one JSON object with a method");
    } else if (concurrent.has(message.method)) {
      void queue.then(() => answer(message));
    } else {
      queue = queue.then(() => answer(message));
    }
  }

  const finish = (): Promise<void> => queue.then(release).catch(report);
  return {
    receive,
    finish,
    abandon() {
      abandoned = true;
      return finish();
    },
  };
}

function errorResponse(id: JSONRPCID, error: unknown): JSONRPCErrorResponse {
  const code = error instanceof JSONRPCErrorException ? error.code : JSONRPCErrorCode.InternalError;
  return createJSONRPCErrorResponse(id, code, error instanceof Error ? error.message : String(error));
}

function parse(line: string): JSONRPCRequest | undefined {
  try {
    return Object(JSON.parse(line)) as JSONRPCRequest;
  } catch {
    return undefined;
  }
}
