import { createButton, h } from "./dom.js";
import { createIcon } from "./icons.js";

/** A scroll position within this distance of the end counts as the end. */
const END_TOLERANCE_PX = 4;

/** Auto-scrolls to the newest text until the user scrolls up. */
export class Scroller {
  #view = h("div", { className: "scroller", tabIndex: 0, role: "region", ariaLabel: "Conversation" });
  #jumpButton = createButton("jump", () => this.scrollToEnd(), createIcon("down"), "Jump to latest");
  element = h("div", "viewport", this.#view, this.#jumpButton);
  #following = true;
  #lastScrollTop = 0;

  /** @param {HTMLElement} content */
  constructor(content) {
    this.#view.append(content);
    this.#view.onscroll = () => this.#detectUserScroll();
    // A smooth scroll starts slowly, and the next chunk would cancel it before it had moved.
    this.#view.addEventListener("wheel", ({ deltaY }) => (this.#following &&= deltaY >= 0 || !this.#view.scrollTop), {
      passive: true,
    });
    const observer = new ResizeObserver(() => this.#followEnd());
    observer.observe(content);
    observer.observe(this.#view);
    this.#jumpButton.hidden = true;
  }

  /**
   * Runs `change`. Reading the scroll position before and after it separates user scrolling from layout shifts.
   * @param {() => void} change
   */
  applyChange(change) {
    this.#detectUserScroll();
    change();
    this.#followEnd();
  }

  scrollToEnd() {
    if (document.activeElement === this.#jumpButton) this.#view.focus();
    this.#following = true;
    this.#followEnd();
  }

  #isAtEnd() {
    return this.#view.scrollHeight - this.#view.clientHeight - this.#view.scrollTop <= END_TOLERANCE_PX;
  }

  #detectUserScroll() {
    const delta = this.#view.scrollTop - this.#lastScrollTop;
    if (delta < 0 && !this.#isAtEnd()) this.#following = false;
    if (delta > 0 && this.#isAtEnd()) this.#following = true;
    this.#syncState();
  }

  #followEnd() {
    if (this.#following) this.#view.scrollTop = this.#view.scrollHeight;
    this.#syncState();
  }

  #syncState() {
    this.#lastScrollTop = this.#view.scrollTop;
    this.#jumpButton.hidden = this.#following || this.#isAtEnd();
  }
}
