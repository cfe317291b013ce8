// Every tunable number of the probe's heuristics. A name ends with its unit, or with what it counts.

// --- Visibility ---

/** Layout is fractional, and properties such as `scrollWidth` are rounded. */
export const ROUNDING_TOLERANCE_PX = 1;
/** Screen-reader-only content is 1 px wide and high. */
export const MIN_VISIBLE_SIZE_PX = 2;
/** Anything more transparent is indistinguishable from its background. */
export const MIN_VISIBLE_OPACITY = 0.1;
/** Above this alpha, a color determines more of the result than what is behind it. */
export const MIN_OPAQUE_ALPHA = 0.5;
/** Text that loses more of its width or height to clipping cannot be read. */
export const MIN_UNCLIPPED_TEXT_RATIO = 0.6;
/** Glyphs in a lower line box are illegible. */
export const MIN_TEXT_HEIGHT_PX = 6;
/** Out of 255. Text that differs less from its background in every channel is invisible. */
export const MIN_READABLE_CHANNEL_DIFFERENCE = 12;
/** The width assumed for a narrow letter in its own span, so that it exceeds `MIN_VISIBLE_SIZE_PX`. */
export const MIN_GLYPH_WIDTH_PX = 4;
/** A finite animation that is longer than this is decoration, and is not waited for. */
export const MAX_TRANSITION_MS = 2000;

// --- Text search ---

/** Each match costs a layout query, and no verdict needs more matches of one text. */
export const MAX_TEXT_MATCHES = 200;
/** How much of a match's line is read on each side. It bounds the cost in a very long paragraph. */
export const LINE_CONTEXT_CHARS = 400;
/** Adjacent lines can overlap slightly, so two matches share a line only above this vertical overlap. */
export const SAME_LINE_OVERLAP_RATIO = 0.5;
/** How far before a match to look for the JSON key of the string that contains it. */
export const JSON_KEY_LOOKBEHIND_CHARS = 200;
/** A JSON tree view nests a chunk's text up to this many elements below its envelope. */
export const MAX_PROTOCOL_LOG_ANCESTORS = 8;
/** Buttons and avatars indent the composer, so the transcript's column is wider on each side. */
export const COMPOSER_COLUMN_MARGIN_PX = 80;

// --- The transcript ---

/** How many recent markers vote for the transcript's scroll container. It bounds the cost. */
export const TRANSCRIPT_SAMPLE_MARKERS = 40;
/** A lower scroll container is a row or a code block. */
export const MIN_TRANSCRIPT_HEIGHT_PX = 80;
/** Less overflow under `overflow: hidden` is clipping, not a custom scrollbar. */
export const MIN_HIDDEN_OVERFLOW_PX = 80;
/** UIs that follow the newest text lag behind it by a few lines. */
export const AUTO_SCROLL_LAG_PX = 100;

// --- Fields ---

/** The hidden `<textarea>` of a code editor, or its wrapper, is about as narrow as the caret. */
export const MAX_INPUT_PROXY_WIDTH_PX = 20;
/** How many ancestors of that `<textarea>` may be the narrow wrapper that hides it. */
export const MAX_INPUT_PROXY_WRAPPERS = 2;
/** How many ancestors of that `<textarea>` may be the editor's visible element. */
export const MAX_EDITOR_ANCESTORS = 4;
/** A narrower ancestor is another wrapper. */
export const MIN_EDITOR_WIDTH_PX = 100;
/** A higher ancestor is the panel around the editor. */
export const MAX_EDITOR_HEIGHT_PX = 400;
/** Only the end of a prompt is compared with the draft, because an editor may not render all of it. */
export const DRAFT_SUFFIX_CHARS = 40;

// --- Discovery ---

/** Points for a chat-related caption, and for an adjacent send button. Either decides between fields. */
export const STRONG_COMPOSER_SCORE = 2;
/** Points for being multi-line, which alone does not decide between fields. */
export const WEAK_COMPOSER_SCORE = 1;
/** A send button that is farther from a field is no evidence that it is the composer. */
export const MAX_SEND_BUTTON_DISTANCE_PX = 120;
/** Send and Stop are in the composer's row, or in a toolbar directly above or below it. */
export const MAX_COMPOSER_CONTROL_DISTANCE_PX = 150;
/** The jump control floats over the transcript, or just outside its edge. */
export const MAX_JUMP_CONTROL_DISTANCE_PX = 60;
/** A longer caption is the content of a clickable row, and contains keywords by chance. */
export const MAX_KEYWORD_CAPTION_CHARS = 80;
/** The same for all captions of a permission control joined, where name and text repeat each other. */
export const MAX_OPTION_CAPTIONS_CHARS = 160;
/** Allow and Reject may be at opposite ends of a card as wide as the transcript. */
export const MAX_OPTION_DISTANCE_PX = 600;
/** A subtree with more controls is a part of the app, not one permission request. */
export const MAX_CONTROLS_PER_CARD = 10;

// --- Appearance ---

/** How many recent markers determine the chat's column. It bounds the cost. */
export const CHAT_REGION_SAMPLE_MARKERS = 20;
/** Avatars and status icons are this close to the column of text. */
export const CHAT_COLUMN_MARGIN_PX = 120;
/** An ancestor that is at most this much wider than the chat region only adds padding and toolbars. */
export const CHAT_PANEL_PADDING_PX = 40;
/** Of the viewport's height. A higher element beside the chat's column is a sidebar. */
export const MIN_SIDEBAR_HEIGHT_RATIO = 0.5;
/** Stacked siblings can overlap by a border. More vertical overlap puts them in the same row. */
export const MIN_ROW_OVERLAP_PX = 2;
/** A box without width or height still paints its border if its width plus height exceeds this. */
export const MIN_RULE_LENGTH_PX = 4;
/** A floating control with more text is content, and stays in a visual snapshot. */
export const MAX_JUMP_CAPTION_CHARS = 30;
/** A floating control is positioned itself, or by one of its two nearest wrappers. */
export const MAX_FLOATING_CONTROL_ANCESTORS = 3;
/** A smaller change is below 1 px at usual font sizes. */
export const MIN_FONT_SIZE_CHANGE_RATIO = 0.05;
/** The step between named font weights. */
export const MIN_FONT_WEIGHT_STEP = 100;
/** Out of 255. Thin glyphs need this difference to look differently colored. */
export const MIN_FOREGROUND_CHANNEL_DIFFERENCE = 16;
/** Out of 255. A filled area shows a much smaller difference, and code backgrounds are faint. */
export const MIN_BACKGROUND_CHANNEL_DIFFERENCE = 3;
/** A smaller offset comes from a border or from padding. */
export const MIN_INDENT_PX = 4;

// --- Contrast, from WCAG 2.2, success criterion 1.4.3 ---

/** Level AA for normal text. */
export const MIN_CONTRAST_RATIO = 4.5;
/** Level AA for large text. */
export const MIN_LARGE_TEXT_CONTRAST_RATIO = 3;
/** Large text starts at 18 pt. */
export const LARGE_TEXT_PX = 24;
/** Large bold text starts at 14 pt. */
export const LARGE_BOLD_TEXT_PX = 18.66;
/** The weight of CSS `bold`. */
export const BOLD_FONT_WEIGHT = 700;

// --- Geometry steps ---

/** Allows for subpixel layout in `measure`. */
export const DEFAULT_MEASURE_TOLERANCE_PX = 0.5;
/** Allows for scroll anchoring, which rounds offsets, in `anchored`. */
export const DEFAULT_ANCHOR_TOLERANCE_PX = 2;
/** An element that loses more of its width is not in view, because nothing may scroll sideways. */
export const MIN_IN_VIEW_WIDTH_RATIO = 0.8;
/** A tall element is in view if one line of text of it is. */
export const MIN_IN_VIEW_HEIGHT_PX = 16;
/** The pointer cannot be placed reliably in a smaller scrollport. */
export const MIN_SCROLLPORT_SIZE_PX = 4;
/** A shorter scroll reveals nothing, and could repeat forever because of rounding. */
export const MIN_SCROLL_DELTA_PX = 4;

// --- Pointer input ---

/** The fractions of an element's width and height at which to look for an uncovered point, the center first. */
export const HIT_POINT_FRACTIONS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.08, 0.2],
];
/** The fractions of a scrollport's height at which to try the wheel. The edges are outside nested containers. */
export const WHEEL_Y_FRACTIONS = [0.5, 0.3, 0.7, 0.1, 0.9, 0.02, 0.98];
/** The same for its width. */
export const WHEEL_X_FRACTIONS = [0.5, 0.25, 0.75, 0.03, 0.95];

// --- Paint monitoring ---

/** During a wait, an unchanged page is rendered at half of the usual frame rate, to save CPU time. */
export const IDLE_FRAME_INTERVAL_MS = 33;
/** A marker that is still unreadable this long after its node changed is not fading in. */
export const PENDING_MARKER_TIMEOUT_MS = 3000;
/** An upper bound on a marker's length, and so on the text before a node that may be part of one. */
export const MAX_MARKER_CHARS = 48;
/** How many nodes are visited to collect that text. It allows for one span for each character. */
export const MAX_LOOKBEHIND_NODES = 64;
/** After this many steps without any text, the node starts its block, and the search stops ascending. */
export const MAX_EMPTY_LOOKBEHIND_NODES = 4;
/** A longer text node is assumed to grow at its end, so that a stream's cost is not quadratic. */
export const MIN_INCREMENTAL_SCAN_CHARS = 4096;
/** How much of such a node is scanned again, because Markdown rendering can rewrite its end. */
export const RESCAN_OVERLAP_CHARS = 1024;
/** How much of each change to a live region is kept. Status messages are shorter. */
export const MAX_ANNOUNCEMENT_CHARS = 200;
/** How much of a changed block is logged. A chunk's last letters are at the block's end. */
export const TEXT_LOG_TAIL_CHARS = 1000;

// --- Activity monitoring ---

/** A longer timer is a heartbeat or a timeout, not deferred work. */
export const MAX_TRACKED_TIMER_MS = 5000;
/** A timer that is set this soon after a socket message counts as the page's reaction to it. */
export const MESSAGE_REACTION_WINDOW_MS = 50;
/** Only the end of a longer socket message is searched for markers. It bounds the cost. */
export const MAX_SCANNED_MESSAGE_CHARS = 65536;

// --- Waiting ---

/** A longer frame counts as this long, so that a starved or busy page gets more time, not less. */
export const MAX_FRAME_DELTA_MS = 50;
/** A transition, a scroll or a font can change the page without a mutation, so results expire. */
export const POLL_INTERVAL_MS = 60;
/** The pause after an evaluation, in multiples of its duration. It leaves the page two thirds of the CPU. */
export const EVALUATION_COOLDOWN_FACTOR = 2;
/** How long a stability check may continue after its wait has expired: about half a second. */
export const MAX_EXTRA_FRAMES = 31;
/** How long a page may take to render what a timer or an animation frame has produced. */
export const RENDER_DELAY_MS = 100;
/** Text that changes more often than this is a typewriter effect, or a running stream. */
export const MAX_TEXT_ANIMATION_INTERVAL_MS = 250;
/** A timer with this period or less updates a clock. A slower one may poll a server. */
export const MAX_CLOCK_TICK_MS = 1000;
/** The speed of the grace period while the page has deferred work. It is not 0, as the work may never end. */
export const BUSY_GRACE_RATE = 0.25;
/** Multiplies how long an absence must hold while the agent's last chunk is unpainted. */
export const PENDING_CHUNK_GRACE_FACTOR = 2;
/** Extends the grace period by this multiple of a chunk's delay, as the driver does for known latency. */
export const CHUNK_DELAY_GRACE_FACTOR = 4;
/** How long the previous document gets to unload, before the driver asks again. */
export const UNLOAD_POLL_INTERVAL_MS = 20;

// --- Stability, in consecutive frames ---

/** The fewest samples that can show that a value did not change. */
export const DEFAULT_STABLE_SAMPLES = 2;
/** A smooth scroll can have the same position in two consecutive frames. */
export const SCROLL_STABLE_SAMPLES = 3;
/** A debounce that has fired may start its request a frame later. */
export const FLUSH_STABLE_SAMPLES = 3;
/** A view that follows a running stream never stops scrolling. */
export const MAX_SCROLL_SAMPLES = 40;
/** About two seconds. A row that a script animates never stops changing. */
export const MAX_UNSTABLE_APPEARANCE_SAMPLES = 121;
/** The same for a visual snapshot, which is much more expensive. */
export const MAX_SNAPSHOT_SAMPLES = 19;

// --- Trial input ---

/** How many tasks inherit the write guard after their trial has finished. It covers an undo countdown and retries. */
export const MAX_LATE_TASKS = 20;
/** A shortcut that cycles through modes is back at the first after this many presses at most. */
export const MAX_MODE_CYCLE_KEYS = 8;

/** How often a key must leave the composer before it is known not to trap the focus. The page may move the focus too. */
export const REQUIRED_COMPOSER_EXITS = 2;
/** The toolbar that shows the mode is inside this many inclusive ancestors of the composer. */
export const MAX_TOOLBAR_ANCESTORS = 4;

// --- Screenshots ---

/** A page with more text is searched for secrets only around the viewport. It bounds the response's size. */
export const MAX_FULL_SECRET_SCAN_CHARS = 32_000;
/** How much text before and after the viewport is searched too: enough for the header of a PEM key. */
export const SECRET_CONTEXT_CHARS = 4000;
/** How many of the last markers, and of the last numbers, are masked. Earlier ones are off screen. */
export const MAX_MASKED_MATCHES = 150;
/** More outlines would cover the content. */
export const MAX_OUTLINED_ROWS = 6;
/** Items that are farther apart are unrelated, and are not cropped together. */
export const MAX_CROP_GAP_PX = 120;
/** An icon alone is unrecognizable without the text beside it. */
export const MIN_CROP_WIDTH_PX = 320;
/** Includes a bullet or an icon to the left, and a label above. */
export const CROP_PADDING_PX = { left: 28, top: 20, right: 12, bottom: 12 };

// --- Failure messages ---

/** About one line of a terminal. */
export const DEFAULT_QUOTE_CHARS = 120;
/** For an exact comparison, where the difference may be anywhere in the text. */
export const MAX_QUOTE_CHARS = 400;
/** Only this multiple of a quote's length is normalized, which bounds the cost for a whole page's text. */
export const QUOTE_SCAN_FACTOR = 200;
/** Enough to recognize an element, whose name may be all of its content. */
export const ELEMENT_NAME_QUOTE_CHARS = 50;
/** The same for each entry in a list of controls. */
export const CONTROL_LIST_QUOTE_CHARS = 40;
/** Enough for the code blocks that the checks copy. */
export const CLIPBOARD_QUOTE_CHARS = 300;
/** A few words beside a match, to locate it. */
export const SHORT_CONTEXT_CHARS = 40;
/** Enough to show unrendered Markdown syntax around a match. */
export const STYLED_CONTEXT_CHARS = 30;
/** On each side of the last marker. The whole excerpt then fits in `DEFAULT_QUOTE_CHARS`. */
export const TRANSCRIPT_END_CONTEXT_CHARS = 50;
/** Enough for a permission request's controls and those around the composer. */
export const MAX_LISTED_CONTROLS = 12;
/** Their numbers in the screenshot have one digit. */
export const MAX_LISTED_CANDIDATES = 9;
/** The most recent ones fill a quote. */
export const MAX_LISTED_ANNOUNCEMENTS = 3;
/** How many selectors are tested for uniqueness. Each test reads the whole page. */
export const MAX_DESCENDANT_SELECTORS = 60;
