import { atMost, type Launch } from "./peer.js";
import { type Adapter, createServer } from "./server.js";

/**
 * An implementation in this process, behind the same messages as a child. Lines cross in a later turn of the
 * event loop, as through a pipe. A kill cannot cut a call short here, so it waits up to `timeout` for its end.
 */
export function inProcess(adapter: Adapter, timeout: number): Launch {
  return (events) => {
    let outbox: string[] = [];
    const deliver = (): void => {
      const lines = outbox;
      outbox = [];
      for (const line of lines) events.line(line);
    };
    const server = createServer(adapter, {
      send(line) {
        if (outbox.push(line) === 1) setImmediate(deliver);
      },
      log: (text) => events.log(`${text}\n`),
    });
    const kill = async (graceMs = timeout): Promise<void> => {
      await atMost(Math.max(0, Math.min(graceMs, timeout)), server.abandon());
      deliver();
    };
    return {
      write(lines) {
        setImmediate(() => {
          for (const line of lines.slice(0, -1).split("\n")) server.receive(line);
        });
      },
      kill,
      end: kill,
      unfinished: () => "",
    };
  };
}
