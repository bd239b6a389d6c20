import type { z } from "zod";
import { exactJson } from "../../text/exact-json.js";
import { excerpt, quote } from "../../text/excerpt.js";
import { Breakdown } from "./breakdown.js";
import { decode, exactResult, type MessageId, resultOf, shaped } from "./decode.js";
import { largestRightAnswer, sizeOf, withoutPadding } from "./message-size.js";
import { type Callback, isRefusal, type Method } from "./method.js";
import type { Launch, Peer } from "./peer.js";

/** How many messages that nobody awaits may come in a row, and for how many time-outs they prolong a wait. */
const MAX_IDLE_MESSAGES = 20_000;
const MAX_IDLE_TIMEOUTS = 3;

const EARLY_FLUSH = 16_000;
const LAST_MOMENT_MS = 25;
const STDERR_KEPT = 4000;

/** `value` is set when the reply arrives. */
export interface Pending<T> {
  value?: T;
}

/** Returns false for a callback that it does not want, which is then answered with an error. */
type Listener<Params, Result> = (params: Params, reply: (result: Result) => void) => boolean;

/** Hears each message, and each piece of text that the adapter writes to stderr. */
export type Wiretap = (direction: "sent" | "received" | "logged", text: string) => void;

/** What has passed between the harness and all of the adapter's processes during one case. */
export class Traffic {
  bytesSent = 0;
  /** The longest wait that a message ended, in ms. */
  longestSilence = 0;
  /** The end of what was written to stderr. */
  log = "";
}

export interface SessionOptions {
  /** How long to wait for one message, in ms. */
  timeout: number;
  /** The requests that an adapter may send. */
  callbacks?: readonly Callback[];
  wiretap?: Wiretap;
  /** Counts the harness's requests. */
  onRequest?(): void;
  /** Once this is aborted, every wait throws its reason. */
  signal?: AbortSignal;
}

/** The harness's side of the protocol, with one process of an adapter. */
export class Session {
  timeout: number;
  breakdown: Breakdown | undefined;
  /** That of the present case. Without it, an answer may be as large as a message. */
  traffic: Traffic | undefined;

  readonly #peer: Peer;
  readonly #listeners = new Map<string, Listener<never, unknown>>();
  readonly #awaited = new Map<MessageId, { method: Method; pending: Pending<unknown> }>();
  readonly #unanswered = new Set<string>();
  #nextId = 1;
  #outbox = "";
  #stderr = "";
  #idleMessages = 0;
  #lastIdleLine = "";
  #lastMessageAt = 0;
  #lastProgressAt = 0;
  #wake: (() => void) | undefined;
  #death: Promise<void> | undefined;

  constructor(
    launch: Launch,
    private readonly options: SessionOptions,
  ) {
    this.timeout = options.timeout;
    this.#peer = launch({
      line: (line) => this.#receive(line),
      log: (text) => this.#log(text),
      broke: (breakdown) => this.#break(breakdown),
    });
  }

  /** Hands the adapter's requests of one method to `listener`, until `stopListening`. */
  listen<Params, Result>(callback: Callback<Params, Result>, listener: Listener<Params, Result>): void {
    this.#listeners.set(callback.name, listener);
  }

  stopListening(): void {
    this.#listeners.clear();
  }

  /** Sends a request without waiting, so that several can be pipelined. */
  ask<Params, Result>(method: Method<Params, Result>, params: NoInfer<Params>): Pending<Result> {
    const pending: Pending<Result> = {};
    this.options.onRequest?.();
    const id = this.#nextId++;
    this.#awaited.set(id, { method, pending });
    this.#send(`${id}`, { method: method.name, params });
    // The adapter can start on a long pipeline while the rest of it is being made.
    if (this.#outbox.length > EARLY_FLUSH) this.#flush();
    return pending;
  }

  /** Like every wait, this throws the `Breakdown` if there is one first. */
  async reply<T>(pending: Pending<T>): Promise<T> {
    if (pending.value === undefined) await this.until(() => pending.value !== undefined);
    return pending.value as T;
  }

  request<Params, Result>(method: Method<Params, Result>, params: NoInfer<Params>): Promise<Result> {
    return this.reply(this.ask(method, params));
  }

  /** Waits until `done`, which is asked again after each message. */
  async until(done: () => boolean): Promise<void> {
    if (!(await this.happens(done))) await this.timeOut();
  }

  /** Ends the session as one that has hung. */
  async timeOut(): Promise<never> {
    this.#break(this.#hang());
    throw await this.breakdownWithStderr();
  }

  /** Like `until`, but a time-out gives false and leaves the adapter running. */
  async happens(done: () => boolean): Promise<boolean> {
    this.#lastMessageAt = this.#lastProgressAt = performance.now();
    const ended = (): boolean => this.#isOver() || done();
    do {
      while (!ended() && this.#timeLeft() > 0) await this.#sleep(ended, this.#timeLeft());
      // The time may have passed while this process was not running, so the adapter gets a last moment.
      if (!ended()) await this.#sleep(ended, LAST_MOMENT_MS);
    } while (!ended() && this.#timeLeft() > 0);
    return this.#outcome(done);
  }

  /** Like `happens`, but waits `ms` by the clock, however many messages come. */
  async happensWithin(ms: number, done: () => boolean): Promise<boolean> {
    this.#lastMessageAt = performance.now();
    const ended = (): boolean => this.#isOver() || done();
    if (!ended()) await this.#sleep(ended, ms);
    return this.#outcome(done);
  }

  /** The breakdown, if there was one, with the adapter's stderr, which is whole only once it is dead. */
  async breakdownWithStderr(): Promise<Breakdown | undefined> {
    await this.#death;
    if (this.breakdown) this.breakdown.stderr = this.#stderr;
    return this.breakdown;
  }

  /** SIGKILL. Replies that were already on their way still count. */
  kill(): Promise<void> {
    this.#flush();
    return this.#peer.kill();
  }

  async close(graceMs?: number): Promise<void> {
    this.#flush();
    await (this.#death ?? this.#peer.end(graceMs));
  }

  /** How long the latest wait has gone without a message, in ms. */
  get silence(): number {
    return performance.now() - this.#lastMessageAt;
  }

  #log(text: string): void {
    this.options.wiretap?.("logged", text);
    this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    if (this.traffic) this.traffic.log = (this.traffic.log + text).slice(-STDERR_KEPT);
  }

  #isOver(): boolean {
    return this.breakdown !== undefined || this.options.signal?.aborted === true;
  }

  async #outcome(done: () => boolean): Promise<boolean> {
    this.options.signal?.throwIfAborted();
    if (done()) return true;
    if (this.breakdown) throw await this.breakdownWithStderr();
    return false;
  }

  #timeLeft(): number {
    const latest = Math.min(
      this.#lastMessageAt,
      this.#lastProgressAt + (MAX_IDLE_TIMEOUTS - 1) * this.timeout,
    );
    return latest + this.timeout - performance.now();
  }

  /** Resolves once a message makes `ended` true, or after `ms`. */
  async #sleep(ended: () => boolean, ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const wake = (): void => this.#wake?.();
    this.options.signal?.addEventListener("abort", wake);
    await new Promise<void>((resolve) => {
      this.#wake = () => {
        if (ended()) resolve();
      };
      // Timers run before the pipes are read. Reading them first keeps a busy harness from blaming the adapter.
      timer = setTimeout(() => setImmediate(resolve), Math.ceil(ms));
    });
    this.#wake = undefined;
    this.options.signal?.removeEventListener("abort", wake);
    clearTimeout(timer);
  }

  #hang(): Breakdown {
    const unfinished = this.#peer.unfinished();
    const nothing = `nothing for ${this.timeout} ms`;
    const why = unfinished
      ? `${nothing}, after a line with no end: ${quote(unfinished)}`
      : this.#idleMessages > 0
        ? `for ${this.timeout} ms or more, only messages that nobody awaited, such as ${quote(this.#lastIdleLine)}`
        : nothing;
    return new Breakdown("timeout", `a hang (${why})`);
  }

  #break(breakdown: Breakdown): void {
    if (this.breakdown) return;
    this.breakdown = breakdown;
    this.#death = this.#peer.kill();
    this.#wake?.();
  }

  #receive(line: string): void {
    if (this.breakdown) return;
    this.options.wiretap?.("received", line);
    if (this.traffic && this.#wake)
      this.traffic.longestSilence = Math.max(this.traffic.longestSilence, this.silence);
    try {
      const awaited = this.#dispatch(line);
      this.#lastMessageAt = performance.now();
      if (awaited) {
        this.#lastProgressAt = this.#lastMessageAt;
        this.#idleMessages = 0;
      } else {
        this.#lastIdleLine = excerpt(line);
        if (++this.#idleMessages > MAX_IDLE_MESSAGES) {
          throw new Breakdown("flood", `a flood of messages that nobody awaited, such as ${quote(line)}`);
        }
      }
      this.#wake?.();
    } catch (error) {
      if (!(error instanceof Breakdown)) throw error;
      this.#break(error);
    }
  }

  /** Returns whether anybody awaited the message. */
  #dispatch(line: string): boolean {
    const largest = this.traffic ? largestRightAnswer(this.traffic.bytesSent) : Infinity;
    const oversized = sizeOf(line) > largest;
    const bounded = (schema: z.ZodType, value: unknown): unknown =>
      oversized ? withoutPadding(schema, value, largest) : value;
    const message = decode(line);
    if (message.id === undefined) {
      if (message.type === "error") throw new Breakdown("error", message.error);
      return false;
    }
    if (message.type === "request") {
      const callback = this.options.callbacks?.find(({ name }) => name === message.method);
      if (!callback) return this.#serve(message.id, message.method);
      const params = shaped(
        callback.params,
        bounded(callback.params, message.params),
        `${callback.name} params`,
      );
      return this.#callback(message.id, callback, params);
    }

    const awaited = this.#awaited.get(message.id);
    if (!awaited) return false;
    this.#awaited.delete(message.id);
    if (message.type === "error") {
      throw new Breakdown("error", `${message.error} for ${awaited.method.name}`);
    }
    const { result, documented = result, refusal } = awaited.method;
    const given = (awaited.method.hasLargeIntegers && !oversized && exactResult(line)) || message.result;
    const schema = (isRefusal(given) && refusal) || documented;
    awaited.pending.value = resultOf(awaited.method, bounded(schema, given));
    return true;
  }

  #serve(id: string, method: string): boolean {
    this.#send(
      id,
      method === "ping" ? { result: {} } : { error: { code: -32601, message: "no such method" } },
    );
    return false;
  }

  #callback(id: string, callback: Callback, params: unknown): boolean {
    if (this.#unanswered.has(id)) {
      throw new Breakdown(
        "shape",
        `a second ${callback.name} with the request id ${excerpt(id)}, which is still in use`,
      );
    }
    this.#unanswered.add(id);
    const reply = (result: unknown): void => {
      this.#unanswered.delete(id);
      this.#send(id, { result });
    };
    if (this.#listeners.get(callback.name)?.(params as never, reply)) return true;
    reply(callback.late);
    return false;
  }

  /** `id` is JSON text. */
  #send(id: string, fields: object): void {
    if (this.breakdown) return;
    const line = `{"jsonrpc":"2.0","id":${id},${exactJson(fields).slice(1)}`.replace(
      /[\u007f-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    this.options.wiretap?.("sent", line);
    if (this.traffic) this.traffic.bytesSent += line.length;
    // A tick comes after all pending promises, so what is sent together leaves in one write.
    if (!this.#outbox) process.nextTick(() => this.#flush());
    this.#outbox += `${line}\n`;
  }

  #flush(): void {
    if (this.#outbox) this.#peer.write(this.#outbox);
    this.#outbox = "";
  }
}
