// The elements that earlier requests identified, which later heuristics use as reference points.

/** Refers to an element for as long as it is in the document. */
class ElementReference {
  /** @type {HTMLElement | null} */
  #element = null;

  get() {
    return this.#element?.isConnected ? this.#element : null;
  }

  /** @param {HTMLElement | null} element */
  set(element) {
    this.#element = element;
  }
}

/** The last field that was the only candidate for the composer. */
export const knownComposer = new ElementReference();
/** The last element that scrolled the transcript. */
export const knownTranscriptScroller = new ElementReference();
/** The last element that the pointer was moved to. */
export const lastPointerTarget = new ElementReference();
