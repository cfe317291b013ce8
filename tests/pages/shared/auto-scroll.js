/**
 * Keeps `scroller` at its end while `content` grows, until the user scrolls up.
 * Calls `onFollowingChange(following)` on each change. Returns `{ following, setFollowing, scrollToEnd, resume }`.
 */
export function createAutoScroller({ scroller, content, onFollowingChange, smooth = false }) {
  const eventTarget = scroller === document.scrollingElement ? window : scroller;
  const getDistanceToEnd = () => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
  let lastScrollTop = 0;
  let animationFrame = null;

  function scrollTowardEnd(fraction) {
    scroller.scrollTop += Math.ceil(getDistanceToEnd() * fraction);
    lastScrollTop = scroller.scrollTop;
  }

  // Native smooth scrolling would override a wheel event.
  const animateScroll = (lastFrameTime) =>
    requestAnimationFrame(() => {
      const now = performance.now();
      if (autoScroller.following) scrollTowardEnd(Math.min(1, (now - lastFrameTime) / 60));
      animationFrame = autoScroller.following && getDistanceToEnd() > 1 ? animateScroll(now) : null;
    });

  const autoScroller = {
    following: true,
    setFollowing(following) {
      autoScroller.following = following;
      onFollowingChange(following);
    },
    /** Scrolls to the end once, without changing `following`. */
    scrollToEnd() {
      if (smooth) animationFrame ??= animateScroll(performance.now());
      else scrollTowardEnd(1);
    },
    resume() {
      autoScroller.setFollowing(true);
      autoScroller.scrollToEnd();
    },
  };

  // Not passive, so that the handler runs before the scroll, which a new chunk could otherwise undo.
  const handleWheel = ({ deltaY }) => deltaY < 0 && scroller.scrollTop > 0 && autoScroller.setFollowing(false);
  eventTarget.addEventListener("wheel", handleWheel, { passive: false });
  eventTarget.addEventListener("scroll", () => {
    const atEnd = getDistanceToEnd() < 4;
    if (scroller.scrollTop < lastScrollTop && !atEnd) autoScroller.setFollowing(false);
    if (scroller.scrollTop > lastScrollTop && atEnd) autoScroller.setFollowing(true);
    lastScrollTop = scroller.scrollTop;
  });
  const resizeObserver = new ResizeObserver(() => autoScroller.following && autoScroller.scrollToEnd());
  resizeObserver.observe(content);
  resizeObserver.observe(scroller);
  return autoScroller;
}
