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

export interface RemoteCall extends WorkspaceCall {
	/** The file or folder that it names, as an absolute path of this machine. */
	path?: string;
}

export interface RemoteResult extends WorkspaceResult {
	/** It failed on a path outside the task's checkout, which may be one of this machine's. */
	mayBeHere?: true;
}

/** A task's workspace on another machine. Its paths are those of the task's checkout on this one. */
export interface RemoteWorkspace {
	/** Gives nothing for a call that is to be made on this machine. */
	call(call: RemoteCall, signal?: AbortSignal): Promise<RemoteResult | undefined>;
	/** Runs a workflow's own command, and gives its exit code. */
	run(command: string, onOutput: (chunk: Uint8Array) => unknown): Promise<number>;
}
