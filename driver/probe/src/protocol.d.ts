// Generated from driver/src/probe/protocol/ by `./dev probe`. Do not edit.

export interface Operations {
  Assert: { argument: Assert; value: SavedValue | null };
  AssertNoStaleContent: { argument: AssertNoStaleContent; value: null };
  MeasureIdleTime: { argument: MeasureIdleTime; value: null };
  WaitForFrame: { argument: WaitForFrame; value: null };
  WaitForStableAppearance: { argument: WaitForStableAppearance; value: null };
  WaitForViewportWidth: { argument: WaitForViewportWidth; value: null };
  WaitForFlush: { argument: WaitForFlush; value: null };
  GetFieldState: { argument: GetFieldState; value: FieldState };
  WaitForDraft: { argument: WaitForDraft; value: DraftState };
  BeginTurn: { argument: BeginTurn; value: FieldState | null };
  WatchEnterKey: { argument: WatchEnterKey; value: null };
  LocateClickTarget: { argument: LocateClickTarget; value: InView<ClickTarget> };
  TakeMissedTarget: { argument: TakeMissedTarget; value: boolean };
  LocateTextRange: { argument: LocateTextRange; value: InView<DragRange> };
  GetSettingState: { argument: GetSettingState; value: SettingState | null };
  GetNextTabKey: { argument: GetNextTabKey; value: TabStep };
  FinishTrial: { argument: FinishTrial; value: number };
  LocateDisclosure: { argument: LocateDisclosure; value: InView<DisclosureStep> };
  FinishDisclosureClick: { argument: FinishDisclosureClick; value: number };
  GetScrollState: { argument: GetScrollState; value: ScrollState | null };
  HasDroppedMarkers: { argument: HasDroppedMarkers; value: boolean };
  PrepareScreenshot: { argument: PrepareScreenshot; value: ScreenshotMasks };
  StartTextJournal: { argument: StartTextJournal; value: null };
  ReportEndingPaints: { argument: ReportEndingPaints; value: null };
  FindToolNames: { argument: FindToolNames; value: Array<ToolNameStatus> };
  CaptureParityBaseline: { argument: CaptureParityBaseline; value: null };
  CollectSignatures: { argument: CollectSignatures; value: Array<string> };
  ClassifyRendering: { argument: ClassifyRendering; value: SupportLevel };
  LocateParityCrop: { argument: LocateParityCrop; value: Rect | null };
}

export type Alignment = { with: Target, edges: Array<Edge>, };

export type AnchorAssertion = {
/**
 * Absent if no `pin` step has run.
 */
pinned?: PinnedPosition, tolerance?: number, };

/**
 * Evaluates a scenario's assertion.
 */
export type Assert = { assertion: Assertion, };

/**
 * Passes unless the transcript shows the markers of an earlier check.
 */
export type AssertNoStaleContent = Record<symbol, never>;

export type Assertion = { "type": "see" } & TextAssertion | { "type": "notSee" } & TextAssertion | { "type": "announced" } & TextAssertion | { "type": "order", texts: Array<string>, } | { "type": "styled", text: string, style: Style, beside: string, } | { "type": "contrast", texts: Array<string>, } | { "type": "link", text: string, to: string, } | { "type": "selected", text: string, } | { "type": "clipboard", text: string, } | { "type": "look", texts: Array<string>, like: Array<SavedAppearance>, unlike: Array<SavedAppearance>, } | { "type": "idle" } | { "type": "present", target: Target, } | { "type": "enabled", target: Target, } | { "type": "named", target: Target, } | { "type": "focus", target: Target, } | { "type": "value" } & ValueAssertion | { "type": "measure" } & MeasureAssertion | { "type": "fits" } | { "type": "pin", target: Target, } | { "type": "anchored" } & AnchorAssertion | { "type": "script", source: string, } | { "type": "not", assertion: Assertion, };

/**
 * Takes the snapshot against which content counts as new, and reads the composer if there is one.
 */
export type BeginTurn = Record<symbol, never>;

export type CaptureParityBaseline = { query: ParityQuery, baseline: ParityBaseline, };

/**
 * Passes once the feature is rendered in any form.
 */
export type ClassifyRendering = { query: ParityQuery, };

export type ClickTarget = { point: Point,
/**
 * The index of the entry to pick in a drop-down list.
 */
optionIndex: number | null,
/**
 * The control only selects; another control confirms.
 */
isSelection: boolean,
/**
 * The app's setting that a click changes.
 */
setting: Setting | null, };

/**
 * Times on the clock of one document.
 */
export type ClockReading = {
/**
 * `performance.timeOrigin`, which identifies the document.
 */
timeOrigin: number, startMs: number, endMs: number, };

/**
 * Never passes. Collects the signatures of what appears, and with a leading `-` disappears, during the wait.
 */
export type CollectSignatures = { query: ParityQuery, };

export type Control = "root" | "composer" | "send" | "stop" | "jump" | "reveal" | "allow" | "reject" | "new_chat" | "history" | "conversation" | "transcript" | "reading" | "copy" | "again" | "auto_approve" | "submit" | "next" | "back" | "skip" | "dismiss" | "other" | "collapse" | "discuss";

export type DisclosureStep = { "kind": "click", point: Point, isTrial: boolean, } | { "kind": "undo", key: string | null, writingControlName: string | null, } | { "kind": "stop" };

export type DraftState = { draft: string,
/**
 * The draft ends with the expected text.
 */
containsPrompt: boolean, isEnabled: boolean, };

export type DragRange = { from: Point, to: Point, };

export type Edge = "top" | "bottom" | "left" | "right";

export type FieldState = { isFocused: boolean, draft: string,
/**
 * The element's tag and accessible name.
 */
description: string, };

/**
 * Passes once each subject is shown under one of its names.
 */
export type FindToolNames = { toolCalls: Array<Array<ToolName>>,
/**
 * Other text that the page shows.
 */
shownText: string,
/**
 * Other text that the page may show.
 */
possiblyShownText: string, };

/**
 * Ends the click that `LocateDisclosure` asked for, and returns how many writes were blocked.
 */
export type FinishDisclosureClick = Record<symbol, never>;

/**
 * Ends a trial, and returns how many writes were blocked.
 */
export type FinishTrial = Record<symbol, never>;

/**
 * Passes once the target is found and enabled.
 */
export type GetFieldState = { target: Target, };

/**
 * Finds the key that moves the focus towards the target, and starts a trial for it.
 */
export type GetNextTabKey = { target: Target, };

/**
 * Waits until the transcript has stopped scrolling. Null if nothing scrolls.
 */
export type GetScrollState = {
/**
 * Records which controls exist before the user scrolls, for the discovery of the jump control.
 */
capturesControls: boolean, };

export type GetSettingState = { target: Target, };

/**
 * Returns whether a marker that was painted is no longer rendered, as in a virtualised list.
 */
export type HasDroppedMarkers = Record<symbol, never>;

/**
 * A target that can be operated now, or the wheel turn that has to come first.
 */
export type InView<T> = { "ready": T } | { "needsScroll": WheelInput };

/**
 * What happened last, from which the probe decides whether the page has caught up.
 */
export type LastEvent = {
/**
 * The markers that were new in the agent's last frame; if it ended the turn, that of the last chunk.
 */
markers: Array<string>,
/**
 * That frame was a chunk of the reply, which every UI renders.
 */
isChunk: boolean, endsTurn: boolean,
/**
 * The user has acted since that frame.
 */
hasUserActed: boolean, };

/**
 * Finds where to point. With `willClick`, the target must be enabled, and a click that misses it is withheld.
 */
export type LocateClickTarget = { target: Target, willClick: boolean, };

/**
 * Finds the next disclosure to open in search of `text`.
 */
export type LocateDisclosure = { text: string,
/**
 * A shown text of the same row, whose disclosures come first.
 */
near?: string,
/**
 * Disclosures that an earlier search opened are tried again, since an update may have closed them.
 */
isFirstRound: boolean,
/**
 * The last click belongs to this search and has not revealed `text`, so its side effects are undone first.
 */
reviewsLastClick: boolean,
/**
 * False once the search has reached its limit.
 */
mayClick: boolean,
/**
 * The words in the agent's frames, in lower case.
 */
agentWords: Array<string>,
/**
 * The accessible names of controls that attempted a write in earlier checks.
 */
excludedNames: Array<string>, };

/**
 * Scrolls to what `ClassifyRendering` found, and returns the rectangle to crop.
 */
export type LocateParityCrop = { query: ParityQuery, };

/**
 * Finds where to drag to select `text`.
 */
export type LocateTextRange = { text: string, };

/**
 * Lengths are in CSS pixels.
 */
export type MeasureAssertion = { of: Target, width?: number, height?: number, padding?: number, fontFamily?: string, fontSize?: number, fontWeight?: number, inView: boolean, sameWidth?: Target, inside?: Target, aligned?: Alignment, within?: Proximity, tolerance?: number, };

/**
 * Never passes, so that the response says whether the page has caught up.
 */
export type MeasureIdleTime = Record<symbol, never>;

export type ParityBaseline = "beforePrompt" | "beforeUpdate";

/**
 * What a row of the parity table looks for.
 */
export type ParityQuery = {
/**
 * The protocol's names for the feature.
 */
protocolNames: Array<string>,
/**
 * The feature's own texts.
 */
texts: Array<string>,
/**
 * The marker of the plain text before the feature.
 */
openingMarker: string,
/**
 * The marker of the plain text after it.
 */
closingMarker: string,
/**
 * The signatures of what a turn without the feature renders.
 */
ignoredSignatures: Array<string>,
/**
 * Content that has disappeared counts too.
 */
countsRemovals: boolean,
/**
 * Plain text is the feature's native form.
 */
isPlainText: boolean, };

export type PermissionKind = "allow_once" | "allow_always" | "reject_once" | "reject_always";

export type PermissionOption = { id: string, name: string, kind: PermissionKind, };

export type PermissionRequest = {
/**
 * The texts that identify the tool call: the markers in its title, or else the title.
 */
titleTexts: Array<string>, options: Array<PermissionOption>, isOpen: boolean, };

/**
 * The position that a `pin` step saves for an `anchored` step.
 */
export type PinnedPosition = { target: Target, left: number, top: number, };

/**
 * A position in the viewport of the probe's frame, in CSS pixels.
 */
export type Point = { x: number, y: number, };

/**
 * Draws numbered outlines, and finds the rectangles to mask. With no `secrets`, also returns the page's texts.
 */
export type PrepareScreenshot = { numberedRects: Array<Rect>,
/**
 * Substrings of the `texts` of an earlier response.
 */
secrets: Array<string>, maskedTargets: Array<Target>, };

/**
 * What the driver knows about the running check. It is sent with every request, so a reload loses nothing.
 */
export type ProbeContext = {
/**
 * The eight digits around each marker's name.
 */
nonce: string,
/**
 * What the user has sent.
 */
prompts: Array<string>,
/**
 * The texts in this request that have no marker and that the agent has sent.
 */
agentTexts: Array<string>,
/**
 * The markers in this request that the agent sent in its reply.
 */
replyMarkers: Array<string>,
/**
 * Open requests come first.
 */
permissionRequests: Array<PermissionRequest>,
/**
 * The controls that the configuration names.
 */
configuredTargets: { [key in string]: Target }, };

export type ProbeFailure = { kind: ProbeFailureKind, expected: string, actual: string,
/**
 * The rectangles to outline in a screenshot.
 */
rects: Array<Rect>, };

export type ProbeFailureKind = "mismatch" | "missing" | "missingText" | "inconclusive";

export type ProbeResponse<T> = { result: ProbeResult<T>,
/**
 * How long the page has had everything and had no pending work; 0 if it has not caught up.
 */
idleMs: number, clock: ClockReading,
/**
 * Each marker that was first painted since the previous response, with the time on the page's clock.
 */
paints: Array<[string, number]>, };

export type ProbeResult<T> = { "status": "passed", value: T, } | { "status": "failed", failure: ProbeFailure, value: T | null, };

export type Proximity = { of: Target, px: number, };

/**
 * A rectangle in the viewport of the probe's frame, in CSS pixels.
 */
export type Rect = { left: number, top: number, right: number, bottom: number, };

/**
 * Reports the first frame that rendered each of `endings` as a paint. All have the same length.
 */
export type ReportEndingPaints = { endings: Array<string>, };

export type SavedAppearance = { name: string,
/**
 * Absent if no step has saved one under `name`.
 */
appearance?: string, };

/**
 * What an assertion saves for later steps.
 */
export type SavedValue = { "appearance": string } | { "position": PinnedPosition };

export type ScreenshotMasks = { secretRects: Array<Rect>,
/**
 * Canvases, cross-origin frames and closed shadow roots.
 */
unreadableRects: Array<Rect>,
/**
 * Content that differs between runs, such as markers and clocks.
 */
volatileRects: Array<Rect>,
/**
 * The page's text, then the values, placeholders and option labels of its fields.
 */
texts: Array<string>, };

/**
 * The scroll position of the transcript.
 */
export type ScrollState = {
/**
 * Where the wheel scrolls the transcript and nothing else.
 */
wheelPoint: Point, upPx: number, downPx: number, heightPx: number, };

export type Setting = {
/**
 * Null for a toggle that does not expose its state.
 */
state: SettingState | null, };

export type SettingState = boolean | string;

/**
 * Starts to record when text without markers is painted.
 */
export type StartTextJournal = Record<symbol, never>;

export type Style = "heading" | "bold" | "italic" | "struck" | "list" | "quote" | "code" | "link" | "nested" | "apart";

export type SupportLevel = "native" | "fallback" | "gap";

export type TabStep = { "kind": "press", key: string, isExitTest: boolean, } | { "kind": "focused", isSelection: boolean, };

/**
 * Ends the watch on a click or Enter, and returns whether it missed its target and has to be repeated.
 */
export type TakeMissedTarget = Record<symbol, never>;

/**
 * Identifies one element. The keys are those of the scenario language.
 */
export type Target = {
/**
 * Visible text or an accessible name.
 */
text?: string, css?: string,
/**
 * A control that is discovered, or configured under `ui`.
 */
ui?: Control,
/**
 * A permission option's id, kind or label.
 */
choice?: string,
/**
 * The label of a form field.
 */
field?: string,
/**
 * Text that the right candidate is closest to.
 */
near?: string, };

export type TextAssertion = { text: Array<string>,
/**
 * A regular expression, for text that has appeared since the last prompt.
 */
pattern?: string,
/**
 * Describes `pattern` in a failure.
 */
meaning?: string, exact: boolean, count?: number, inView: boolean,
/**
 * How soon after the text is rendered the view must reach it.
 */
keepsUpMs?: number, inside?: Target, between?: [string, string], };

/**
 * A text that may identify something in the page.
 */
export type ToolName = { text: string,
/**
 * How many other things have this name too.
 */
otherUseCount: number, };

/**
 * Whether the page shows a name more often than the rest of the turn accounts for. Ordered from worst to best.
 */
export type ToolNameStatus = "missing" | "ambiguous" | "shown";

export type ValueAssertion = { of: Target, is?: string, contains?: string, };

/**
 * Passes once the composer ends with `text`, and its send control, if any, is enabled.
 */
export type WaitForDraft = { text: string, };

/**
 * Passes once the page's pending timers have fired and its requests have their responses.
 */
export type WaitForFlush = Record<symbol, never>;

/**
 * Passes after one more frame, in which a chunk that has just arrived may be painted.
 */
export type WaitForFrame = Record<symbol, never>;

/**
 * Passes once the transcript's appearance has stopped changing.
 */
export type WaitForStableAppearance = Record<symbol, never>;

export type WaitForViewportWidth = { width: number, };

/**
 * How long the probe waits for an operation to pass.
 */
export type WaitOptions = { timeoutMs: number,
/**
 * How long to continue once the page has caught up.
 */
graceMs: number,
/**
 * The grace period for content that is rendered wrongly.
 */
mismatchGraceMs: number,
/**
 * The grace period for content that is not rendered.
 */
missingGraceMs: number,
/**
 * How long an absence must last once the page has rendered the agent's last frame.
 */
confirmedAbsenceMs: number,
/**
 * How long it must last otherwise, with the page's text unchanged.
 */
unconfirmedAbsenceMs: number,
/**
 * The content may legitimately be absent, so only an unrendered chunk delays the grace period.
 */
isOptional: boolean,
/**
 * Changes whenever the agent or the user acts. Waits with the same id share one grace period.
 */
activityId: number, lastEvent: LastEvent, };

/**
 * Withholds the next Enter from the page if it does not go to the composer.
 */
export type WatchEnterKey = Record<symbol, never>;

export type WheelInput = { x: number, y: number, deltaX: number, deltaY: number, };
