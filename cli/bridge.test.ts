import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { dagcheck, MAIN, ROOT, run, scratch } from "./fixtures/dagcheck.js";

const STARTER = readFileSync(join(ROOT, "examples/starters/adapter.sh"), "utf8");
const HELLO = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "hello", params: { protocol: 1 } })}\n`;

/** A tool in Bash alone. It runs the steps one at a time in the order given, whatever they depend on. */
const IN_LISTED_ORDER = `
name=listed
write_graph() { each_step write_line >steps.sh; }
write_line() { echo "$command"; }
start() { exec bash -e steps.sh; }
`;

function folderWith(script) {
  const cwd = scratch();
  writeFileSync(join(cwd, "adapter.sh"), script);
  return cwd;
}

async function check(cwd, only, env) {
  const flags = ["--only", only, "--seed", "1", "--runs", "3", "--json", "report.json"];
  const ran = await dagcheck(["check", ...flags, "--", process.execPath, MAIN, "bridge", "adapter.sh"], {
    cwd,
    env,
  });
  const [row] = JSON.parse(readFileSync(join(cwd, "report.json"), "utf8")).requirements;
  return { ...ran, row };
}

const hello = (script) => dagcheck(["bridge", "adapter.sh"], { cwd: folderWith(script), input: HELLO });

/** A bridge that leads a process group, as it does under the harness. */
function startBridge(script) {
  const cwd = folderWith(script);
  const TMPDIR = scratch();
  const env = { ...process.env, TMPDIR };
  const bridge = spawn(process.execPath, [MAIN, "bridge", "adapter.sh"], { cwd, env, detached: true });
  onTestFinished(() => bridge.kill());
  const lines = createInterface(bridge.stdout)[Symbol.asyncIterator]();
  const send = (message) => bridge.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const receive = async () => JSON.parse((await lines.next()).value);
  let run = 0;
  const begin = (params) => send({ id: ++run, method: "graph.run", params: { run, input: {}, ...params } });

  /** The steps that start in a run. Each gives a new output, unless it is the one `failing`. */
  async function startsIn(params, failing) {
    begin(params);
    const started = [];
    for (let message = await receive(); !message.result; message = await receive()) {
      expect(message.error).toBeUndefined();
      started.push(message.params.id);
      send({ id: message.id, result: message.params.id === failing ? { error: "no" } : { output: run } });
    }
    return started.join("");
  }
  return { bridge, TMPDIR, begin, receive, startsIn };
}

const CHAIN = [
  { id: "a", depends_on: [] },
  { id: "b", depends_on: ["a"] },
  { id: "c", depends_on: ["b"] },
];

/** Runs a step again only if the contents of its own input, or of a dependency's output, differ. */
const BY_CONTENT = `${IN_LISTED_ORDER}
write_line() {
  local inputs="cat $step.in \${dependencies:+$dependencies.out}"
  touch $step.in
  echo "if ! $inputs | cmp -s - $step.seen; then $command; $inputs >$step.seen; fi"
}
change_step() { echo changed >>$step.in; }
`;

test.each([
  ["the starter", STARTER],
  ["a tool that compares contents", BY_CONTENT],
])(
  "with %s, a change reruns a step and its dependents, even after a run that failed first",
  async (_, script) => {
    const { startsIn } = startBridge(script);
    expect(await startsIn({ steps: CHAIN })).toBe("abc");
    expect(await startsIn({ steps: CHAIN, resumes: 1 })).toBe("");
    expect(await startsIn({ steps: CHAIN, resumes: 2, changed: ["b"] })).toBe("bc");
    expect(await startsIn({ steps: CHAIN, resumes: 3, changed: ["a", "c"] }, "a")).toBe("a");
    expect(await startsIn({ steps: CHAIN, resumes: 4 })).toBe("abc");
    expect(await startsIn({ steps: CHAIN })).toBe("abc");
  },
);

test("the starter keeps the order through an empty step, and does not start it", async () => {
  const [a, b, c] = CHAIN;
  expect(await startBridge(STARTER).startsIn({ steps: [c, { ...b, empty: true }, a] })).toBe("ac");
});

test("a step's options do not reach the step after it", async () => {
  const { begin, receive } = startBridge(`${IN_LISTED_ORDER}
    write_line() { echo "$step $join $empty $attempts"; }
    start() { cat steps.sh; exit 1; }`);
  const [a, b, c] = CHAIN;
  begin({ steps: [{ ...a, empty: true }, { ...b, join: true, attempts: 2 }, c] });
  expect((await receive()).error.message).toContain("s1 false true 1\ns2 true false 2\ns3 false false 1");
});

test.each(["SIGKILL", "SIGINT"])(
  "a %s to the bridge's group in a run leaves no folder behind",
  async (signal) => {
    const { bridge, TMPDIR, begin, receive } = startBridge(IN_LISTED_ORDER);
    begin({ steps: CHAIN });
    await receive();
    expect(readdirSync(TMPDIR)).toHaveLength(1);
    process.kill(-bridge.pid, signal);
    await once(bridge, "close");
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);

test("init --lang shell writes the starter, and prints the command that checks it", async () => {
  const cwd = scratch();
  const { stdout } = await dagcheck(["init", "--lang", "shell", "--output", "my tool.sh"], { cwd });
  expect(readFileSync(join(cwd, "my tool.sh"), "utf8")).toBe(STARTER);
  expect(stdout).toMatch(/\(graph\).*\n {2}node (\S+) check -- node \1 bridge 'my tool.sh'\n/s);
});

test("init --lang shell has no other profile than graph", async () => {
  const cwd = scratch();
  const { code, stderr } = await dagcheck(["init", "--lang", "shell", "--profile", "tracker"], { cwd });
  expect([code, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain("only for the profile graph");
});

test("a tool that ignores dependencies is caught, and the bridge leaves no file behind", async () => {
  const cwd = folderWith(IN_LISTED_ORDER);
  const TMPDIR = join(cwd, "it's a $folder");
  mkdirSync(TMPDIR);
  const { code, row } = await check(cwd, "graph.dependencies-first", { TMPDIR });
  expect([code, row.status, row.counterexample.size]).toEqual([1, "failed", 2]);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("an id that reads like a command stays text, and comes back unchanged", async () => {
  const cwd = folderWith(IN_LISTED_ORDER);
  const id = `'; touch ${cwd}/ran; '$(touch ${cwd}/ran)\n\t%: é`;
  const params = { run: 1, input: {}, steps: [{ id, depends_on: [] }] };
  writeFileSync(
    join(cwd, "request"),
    `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "graph.run", params })}\n`,
  );
  const converse = `coproc "$@"; cat request >&\${COPROC[1]}; head -1 <&\${COPROC[0]}; kill $COPROC_PID`;
  const { stdout } = await run(
    "bash",
    ["-c", converse, "bash", process.execPath, MAIN, "bridge", "adapter.sh"],
    { cwd },
  );
  expect(JSON.parse(stdout)).toMatchObject({ method: "step.run", params: { run: 1, id } });
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("a tool that fails before any step is a crash that shows what it printed", async () => {
  const cwd = folderWith(`${IN_LISTED_ORDER}start() { echo "line 1: bad syntax" >&2; exit 3; }`);
  const { stdout } = await check(cwd, "graph.finishes");
  expect(stdout).toContain("listed exited with 3 before any step: line 1: bad syntax");
});

test("the text in refusal turns the tool's complaint into a refusal", async () => {
  const cwd = folderWith(
    `${IN_LISTED_ORDER}refusal="a loop|a cycle"; start() { echo "found a cycle"; exit 1; }`,
  );
  const { row } = await check(cwd, "graph.accepts-valid");
  expect(row.counterexample.actual).toContain("refus");
});

const SETTINGS = `${IN_LISTED_ORDER}version() { echo 1.2; }\ncapabilities="eager limit"\navoid=cycles\nworkers=4\n`;

test.each([
  ["as it is", SETTINGS],
  ["with a byte order mark and CRLF", `\ufeff${SETTINGS.replaceAll("\n", "\r\n")}`],
  ["that prints and sets -u", `set -u; echo loading\n${SETTINGS}`],
])("hello gives the settings of a script %s", async (_, script) => {
  expect(JSON.parse((await hello(script)).stdout).result).toEqual({
    protocol: 1,
    name: "listed",
    version: "1.2",
    profiles: { graph: ["eager", "limit"] },
    limits: { avoid: ["cycles"], workers: 4 },
  });
});

test.each([
  ["", "must define the function write_graph"],
  ["name=x\nstart() { fi; }", "adapter.sh: -c: line 2: syntax error"],
  ["name=\0", "NUL byte"],
  [`${IN_LISTED_ORDER}capabilities=cancel`, "must define the function cancel"],
  [`${IN_LISTED_ORDER}capabilities=egaer`, 'claims the unknown capability "egaer"'],
  [`${IN_LISTED_ORDER}capabilities=refs`, "a command has no inputs or output"],
  [`${IN_LISTED_ORDER}workers=many`, "workers must be a whole number"],
])("a wrong script exits 2 with the cause (%#)", async (script, cause) => {
  const { code, stderr } = await hello(script);
  expect(code).toBe(2);
  expect(stderr).toContain(cause);
});
