import type { JsonObject, JsonValue } from "./json.ts";

/** A call of `read`, `grep`, `find`, `ls`, `edit`, `write` or `bash`, as plain JSON. */
export interface WorkspaceCall {
	name: string;
	input: JsonObject;
	/** What a tool may need to know of the conversation, such as the images that its model takes. */
	context?: JsonObject;
}

export interface WorkspaceResult {
	content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
	details?: JsonValue;
	isError?: boolean;
	/** Of a search: the hash that the worker's `search` would give. */
	searched?: string;
}

/** Where an agent's built-in tools act, within its bounds, a whole call at a time. */
export interface Workspace {
	/** A refusal or a failure is a result, in words for the model. */
	call(call: WorkspaceCall, signal?: AbortSignal): Promise<WorkspaceResult>;
}
