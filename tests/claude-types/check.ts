// A test adds a call of `check` for each line of the fixtures.

import type { SDKControlRequest, SDKControlResponse, SDKMessage } from "@anthropic-ai/claude-agent-sdk";

type DeepReadonly<T> = T extends object ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> } : T;
type Line = SDKMessage | SDKControlRequest | SDKControlResponse;
/** Claude Code forwards the model's messages, in which the mock model omits fields. */
type DeepPartial<T> = T extends object ? { readonly [Key in keyof T]?: DeepPartial<T[Key]> } : T;
type Captured<T> = {
  readonly [Key in keyof T]: Key extends "message" | "event" | "usage" ? DeepPartial<T[Key]> : DeepReadonly<T[Key]>;
};

declare function check<T extends Captured<Line>>(line: T): void;

// @ts-expect-error A result has more required fields.
check({ type: "result", subtype: "success" } as const);
// @ts-expect-error `content` must not be a number.
check({ type: "user", parent_tool_use_id: null, message: { role: "user", content: 1 } } as const);
