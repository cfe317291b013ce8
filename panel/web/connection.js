/** @import { Batch, Command } from "./types.js" */

const INITIAL_RETRY_DELAY_MS = 250;
const MAX_RETRY_DELAY_MS = 10_000;

/** The WebSocket to the service. Reconnects with exponential backoff and resumes after the last received event. */
export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #query = new URLSearchParams(location.search);
  #retry = { delay: INITIAL_RETRY_DELAY_MS, timer: 0 };
  #abortController = new AbortController();
  #listener;

  /** @param {{ onBatch(batch: Batch): void, onOnlineChange(online: boolean): void, onReplaced(): void }} listener */
  constructor(listener) {
    this.#listener = listener;
    const { signal } = this.#abortController;
    // A network change can break a socket without a `close` event.
    addEventListener("offline", () => this.#handleDisconnect(), { signal });
    addEventListener("online", () => this.#reconnect(), { signal });
    this.#connect();
  }

  /** @param {Command} command */
  send(command) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(
      JSON.stringify(command, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)),
    );
    return true;
  }

  close() {
    this.#abortController.abort();
    this.#closeSocket();
  }

  #connect() {
    this.#closeSocket();
    const socket = (this.#socket = new WebSocket(`ws://${location.host}/socket?${this.#query}`));
    socket.onmessage = ({ data }) => this.#handleBatch(JSON.parse(data));
    socket.onclose = () => this.#handleDisconnect();
  }

  /** Probes with an HTTP request first, because the browser logs a failed WebSocket's URL, including the token. */
  async #reconnect() {
    const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
    if (this.#socket || this.#abortController.signal.aborted) return;
    if (response) this.#connect();
    else this.#handleDisconnect();
  }

  /** @param {Batch} batch */
  #handleBatch(batch) {
    const knownEpoch = this.#query.get("epoch");
    if (batch.epoch && knownEpoch && batch.epoch !== knownEpoch) return this.#listener.onReplaced();
    this.#query.set("offset", String(batch.offset));
    this.#listener.onBatch(batch);
    if (!batch.epoch) return;
    this.#query.set("epoch", batch.epoch);
    this.#retry.delay = INITIAL_RETRY_DELAY_MS;
    this.#listener.onOnlineChange(true);
  }

  #handleDisconnect() {
    this.#closeSocket();
    this.#listener.onOnlineChange(false);
    this.#retry.timer = window.setTimeout(() => this.#reconnect(), this.#retry.delay);
    this.#retry.delay = Math.min(this.#retry.delay * 2, MAX_RETRY_DELAY_MS);
  }

  #closeSocket() {
    clearTimeout(this.#retry.timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    // Closing a socket that is still connecting would be logged as a failure.
    socket.onopen = () => socket.close();
    if (socket.readyState === WebSocket.OPEN) socket.close();
  }
}
