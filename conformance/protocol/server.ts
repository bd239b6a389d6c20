import {
  createJSONRPCErrorResponse,
  JSONRPCClient,
  JSONRPCErrorCode,
  type JSONRPCRequest,
  JSONRPCServer,
} from "json-rpc-2.0";
import { stringify } from "lossless-json";
import type { Implementation } from "./implementation.js";
import { methodsOf } from "./methods.js";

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
export function createServer(implementation: Implementation, { send, log }: Outlets): Server {
  const report = (error: unknown): void => log((error instanceof Error && error.stack) || String(error));
  const client = new JSONRPCClient((message) => send(encode(message)));
  const server = new JSONRPCServer({ errorListener: (_, error) => report(error) });
  const { methods, release } = methodsOf(implementation, async (method, params) =>
    client.request(method, params),
  );
  for (const [name, method] of Object.entries(methods)) server.addMethod(name, method);

  let queue = Promise.resolve();
  let abandoned = false;

  async function answer(request: JSONRPCRequest): Promise<void> {
    if (abandoned) return;
    try {
      const reply = await server.receive(request);
      if (reply) send(encode(reply));
    } catch (error) {
      report(error);
      send(
        encode(createJSONRPCErrorResponse(request.id ?? null, JSONRPCErrorCode.InternalError, String(error))),
      );
    }
  }

  function receive(line: string): void {
    const message = parse(line);
    if (!message) {
      send(encode(createJSONRPCErrorResponse(null, JSONRPCErrorCode.ParseError, "not a JSON object")));
    } else if (message.method === undefined) {
      if (!abandoned) client.receive(message as never);
    } else if (message.method === "graph.run" || message.method === "plan.execute") {
      // These await the harness, so they must not hold up the pings behind them.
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

function parse(line: string): JSONRPCRequest | undefined {
  try {
    const message = JSON.parse(line) as JSONRPCRequest | null;
    return message && typeof message === "object" ? message : undefined;
  } catch {
    return undefined;
  }
}

function encode(message: unknown): string {
  try {
    return JSON.stringify(message);
  } catch {
    // Slower, but it writes a bigint.
    return stringify(message) as string;
  }
}
