import { PING } from "../protocol/messages.js";
import type { Handler } from "../protocol/profile-protocol.js";
import type { Adapter } from "../protocol/server.js";

function processorTime(): number {
  const { user, system } = process.cpuUsage();
  return 1000 * (user + system);
}

/** The same adapter, whose `ping` tells the processor time that its calls have taken. `dagcheck bench` reads it. */
export function withOwnClock(adapter: Adapter): Adapter {
  return (ask) => {
    const service = adapter(ask);
    /** While a call is under way, this lacks the present reading of the processor's clock. */
    let spent = 0;
    let calls = 0;
    const timed = (handler: Handler): Handler => ({
      ...handler,
      async answer(params) {
        if (handler.method.name === PING.name)
          return { processor_ns: spent + (calls > 0 ? processorTime() : 0) };
        if (calls++ === 0) spent -= processorTime();
        try {
          return await handler.answer(params);
        } finally {
          if (--calls === 0) spent += processorTime();
        }
      },
    });
    return { ...service, handlers: service.handlers.map(timed) };
  };
}
