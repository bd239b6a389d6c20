import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";

/** How a step's command ends. */
export interface Ending {
  code: number;
  /** Of the step's output, if it gave one. */
  digest?: string;
}

const AWAIT_ENDING = `echo "$1 $$" >&3 && read -r code digest <&3 || exit 1
[ -z "$digest" ] || echo "$digest" >"$1.out"
exit "$code"
`;

export interface StepServer {
  /** A Bash program that reports the start of the step `$1`, and ends as it is told. A digest goes into `$1.out`. */
  program: string;
  /** The process ids of the commands that wait for their code. */
  waiting(): string[];
  close(): void;
}

const ignore = (): void => {};

/**
 * Hears each step's command start. The connection is over loopback because Bash can open one unaided, and
 * because a command that outlives this process then fails at once, where on a FIFO it would wait for ever.
 */
export async function listenForSteps(endingOf: (name: string) => Promise<Ending>): Promise<StepServer> {
  const commands = new Map<Socket, string>();
  const server = createServer((socket) => {
    // The tool may kill a command at any time.
    socket.on("error", ignore).on("close", () => commands.delete(socket));
    createInterface(socket)
      .on("error", ignore)
      .once("line", async (line) => {
        const [name = "", pid = ""] = line.split(" ");
        commands.set(socket, pid);
        const { code, digest = "" } = await endingOf(name);
        commands.delete(socket);
        socket.end(`${code} ${digest}\n`);
      });
  });
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    program: `exec 3<>/dev/tcp/127.0.0.1/${port} && ${AWAIT_ENDING}`,
    waiting: () => [...commands.values()],
    close() {
      server.close();
      for (const socket of commands.keys()) socket.destroy();
    },
  };
}
