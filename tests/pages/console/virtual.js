import { h } from "../shared/dom.js";
import { createAutoScroller } from "../shared/auto-scroll.js";

const OVERSCAN_PX = 100;

/** Creates a virtualized list: only the rows in or near the viewport are in the DOM. */
export function createVirtualList(viewport, onFollowingChange) {
  const canvas = viewport.firstElementChild;
  const autoScroller = createAutoScroller({ scroller: viewport, content: canvas, onFollowingChange });
  const rows = [];
  let scheduled = false;

  function updateLayout() {
    scheduled = false;
    const unmeasured = rows.filter((row) => row.height === null);
    for (const { node } of unmeasured) if (!node.isConnected) canvas.append(node);
    for (const row of unmeasured) row.height = row.node.offsetHeight;
    let height = 0;
    for (const row of rows) {
      row.top = height;
      height += row.height;
    }
    canvas.style.height = `${height}px`;
    if (unmeasured.length && autoScroller.following) autoScroller.scrollToEnd();

    const from = viewport.scrollTop - OVERSCAN_PX;
    const to = viewport.scrollTop + viewport.clientHeight + OVERSCAN_PX;
    const visibleRows = rows.filter((row) => row.top + row.height > from && row.top < to);
    for (const node of [...canvas.children]) if (!visibleRows.some((row) => row.node === node)) node.remove();
    visibleRows.forEach(({ node, top }, index) => {
      node.style.top = `${top}px`;
      if (canvas.children[index] !== node) canvas.insertBefore(node, canvas.children[index] ?? null);
    });
  }

  function scheduleLayout() {
    if (!scheduled) requestAnimationFrame(updateLayout);
    scheduled = true;
  }
  viewport.addEventListener("scroll", scheduleLayout);
  addEventListener("resize", () => {
    for (const row of rows) row.height = null;
    scheduleLayout();
  });

  return {
    autoScroller,
    rows,
    /** Shows `content` as the row at `index`, by default a new last one. Returns the index. */
    setRow(content, index = rows.length) {
      rows[index] ??= { node: h("div") };
      rows[index].node.replaceChildren(content);
      rows[index].height = null;
      scheduleLayout();
      return index;
    },
  };
}
