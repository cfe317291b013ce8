// The messages between the service and the page (src/log.rs, src/conversation/mod.rs), and the ACP types inside them.
// The service validates each ACP value against the schema, and omits fields that have their default value.

export type Content =
  | { type: "text"; text: string }
  | { type: "image"; data: string; mimeType: string }
  | { type: "audio"; data: string; mimeType: string }
  | { type: "resource_link"; uri: string; name: string; title?: string; description?: string }
  | { type: "resource"; resource: { uri: string; mimeType?: string; text?: string; blob?: string } };

export type Diff = { type: "diff"; path: string; oldText?: string; newText: string };
export type ToolContent = 
  | { type: "content"; content: Content }
  | Diff
  | { type: "terminal"; terminalId: string }
  | { type: "session"; sessionId: string };

export interface ToolCall {
  toolCallId: string;
  title?: string;
  name?: string;
  kind?: string;
  status?: string;
  content?: ToolContent[];
  locations?: { path: string; line?: number }[];
  rawInput?: unknown;
  rawOutput?: unknown;
}

export type PlanEntry = { content: string; status: "pending" | "in_progress" | "completed" };
export type Plan = { planId: string; entries?: PlanEntry[]; html?: string | null };
export type SlashCommand = { name: string; description: string; input?: { hint: string } };
export type Modes = { currentModeId: string; availableModes: { id: string; name: string }[] };
export type OptionValue = { value: string; name: string };
export interface ConfigOption {
  id: string;
  name: string;
  category?: string;
  currentValue: string | boolean;
  options?: (OptionValue | { name: string; options: OptionValue[] })[];
}
export type Usage = { used: number; size: number; cost?: { amount: number; currency: string } };
export type Compaction = { compactionId: string; status?: string; summary?: Content[] | null; error?: string | null };
export interface Subagent {
  sessionId: string;
  title?: string | null;
  description?: string | null;
  state?: { state: string; stopReason?: string } | null;
}

export type Update =
  | { sessionUpdate: "user_message_chunk"; content: Content; messageId?: string }
  | { sessionUpdate: "agent_message_chunk" | "agent_thought_chunk"; content: Content }
  | ({ sessionUpdate: "tool_call" | "tool_call_update" } & ToolCall)
  | { sessionUpdate: "plan"; entries: PlanEntry[] }
  | { sessionUpdate: "plan_update"; plan: Plan }
  | { sessionUpdate: "plan_removed"; planId: string }
  | { sessionUpdate: "available_commands_update"; availableCommands: SlashCommand[] }
  | { sessionUpdate: "current_mode_update"; currentModeId: string }
  | { sessionUpdate: "config_option_update"; configOptions: ConfigOption[] }
  | { sessionUpdate: "session_info_update" }
  | ({ sessionUpdate: "usage_update" } & Usage)
  | { sessionUpdate: "notice"; severity: string; title: string; description?: string }
  | ({ sessionUpdate: "compaction_update" } & Compaction)
  | { sessionUpdate: "compaction_summary_chunk"; compactionId: string; content: Content }
  | ({ sessionUpdate: "subagent_update" } & Subagent)
  | { sessionUpdate: "session_message"; messageId: string; content?: Content[] | null }
  | { sessionUpdate: "session_message_chunk"; messageId: string; content: Content };

export type PermissionOption = { optionId: string; name: string; kind: string };
export type Permission = { toolCall: ToolCall; options: PermissionOption[] };

export type Choice = { const: string | boolean; title: string; description?: string };
export interface Property {
  type: string;
  title?: string;
  description?: string;
  default?: Value;
  enum?: string[];
  oneOf?: Choice[];
  items?: { enum?: string[]; anyOf?: Choice[] };
  format?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  minItems?: number;
  maxItems?: number;
}
export type Value = string | number | boolean | string[];
export type Form = { properties?: Record<string, Property>; required?: string[]; description?: string };
export type Question = { message: string; url?: string; requestedSchema?: Form };

export interface Result {
  outcome?: { outcome: "selected" | "cancelled"; optionId?: string };
  action?: "accept" | "decline" | "cancel";
  content?: Record<string, Value>;
}

export type Change = { restart: boolean; settled: string; open: string };
export type TextEvent = { type: "text"; session: string | null; message: number; thought: boolean; change: Change };
export type Closed = { type: "closed"; request: number; by: "user" | "auto" | "cancellation"; result: Result };
export type TurnEnded = { type: "turn_ended"; reason: string; error: string | null; at: number };
export type Terminal = { type: "terminal"; id: string; output: string; exit: { exitCode: number | null } | null };
export type Prompt = { key: string; text: string };
export type SavedSession = { sessionId: string; title?: string };

export type Event =
  | { type: "modes"; modes: Modes }
  | { type: "options"; options: ConfigOption[] }
  | { type: "listed"; sessions: SavedSession[] }
  | { type: "sign_in"; methods: { id: string; name: string }[] }
  | { type: "auto_approve"; on: boolean }
  | ({ type: "queued" } & Prompt)
  | ({ type: "turn_started"; at: number } & Prompt)
  | { type: "ready" | "stopping" | "link_completed" | "superseded" }
  | { type: "update"; session: string | null; update: Update }
  | { type: "permission"; request: number; session: string | null; params: Permission }
  | { type: "question"; request: number; params: Question; order: string[] }
  | { type: "problem"; message: string }
  | TurnEnded
  | TextEvent
  | Closed
  | Terminal;

export type Summary = { id: string; title: string; session: string | null; activity: "idle" | "working" | "asking" };
export type Batch = { offset: number; events: Event[]; chats?: Summary[]; epoch?: string; cwd?: string };

export type Command =
  | ({ type: "prompt" } & Prompt)
  | { type: "stop" }
  | { type: "answer"; request: number; result: Result }
  | { type: "auto_approve"; on: boolean }
  | { type: "set_mode"; mode: string }
  | { type: "set_option"; option: string; value: string | boolean }
  | { type: "sign_in"; method: string };

/** Sends a command to the service. Returns false if the socket is not open. */
export type Send = (command: Command) => boolean;

/** A pending request: its card, and the transcript entry for its outcome. */
export interface Request {
  element: HTMLElement;
  renderOutcome(closed: Closed): HTMLElement;
}
