// Rendering delays that leave a page correct, selected by `?pace=NAME`.

const DELAY_MS = 2200;
const isUpdate = (frame) => frame.includes('"session/update"');
const isTurnEnd = (frame) => frame.includes('"stopReason"');

/** Each factory returns a function that forwards a frame to `receive`, possibly after a delay. */
const PACE_FACTORIES = {
  /** Delays all of a turn's frames, preserving their order. */
  late: (receive) => (frame) =>
    isUpdate(frame) || isTurnEnd(frame) ? setTimeout(receive, DELAY_MS, frame) : receive(frame),
  /** Forwards text immediately, and delays all other updates. */
  "late-rows": (receive) => (frame) =>
    isUpdate(frame) && !frame.includes("agent_message_chunk") ? setTimeout(receive, DELAY_MS, frame) : receive(frame),
  /** Forwards text immediately, and all other updates at the next tick of a slow interval timer. */
  "polled-rows"(receive) {
    const queue = [];
    setInterval(() => queue.splice(0).forEach(receive), 2 * DELAY_MS);
    return (frame) => (isUpdate(frame) && !frame.includes("agent_message_chunk") ? queue.push(frame) : receive(frame));
  },
  /** Queues a turn's frames, and flushes the queue on an interval timer. */
  batches(receive) {
    const queue = [];
    setInterval(() => queue.splice(0).forEach(receive), DELAY_MS);
    return (frame) => (isUpdate(frame) || isTurnEnd(frame) ? queue.push(frame) : receive(frame));
  },
  /** Delays a turn's frames by polling with `requestAnimationFrame` instead of a timer. */
  animated: (receive) => (frame) => {
    const dueTime = performance.now() + (isUpdate(frame) || isTurnEnd(frame) ? DELAY_MS : 0);
    const poll = (now) => (now >= dueTime ? receive(frame) : requestAnimationFrame(poll));
    requestAnimationFrame(poll);
  },
  /** Buffers text until the turn ends. */
  "at-the-end"(receive) {
    const bufferedFrames = [];
    return (frame) => {
      if (frame.includes("agent_message_chunk")) return bufferedFrames.push(frame);
      if (isTurnEnd(frame)) bufferedFrames.splice(0).forEach(receive);
      receive(frame);
    };
  },
};

export const createPacedReceiver = (name, receive) => (name ? PACE_FACTORIES[name](receive) : receive);
