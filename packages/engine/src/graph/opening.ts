import type { Clock } from "../clock.ts";
import { messageOf, WorkflowError } from "../errors.ts";
import { type JsonValue, toJson } from "../json.ts";
import { CALLBACK_TIMEOUT_MS } from "./execute.ts";
import type { MaybePromise, WorkflowDefinition } from "./types.ts";

export async function readInput(
	workflow: Pick<WorkflowDefinition, "name" | "input">,
	raw: unknown,
): Promise<JsonValue> {
	try {
		return toJson(workflow.input ? await workflow.input(raw) : raw, "input");
	} catch (cause) {
		throw new WorkflowError("invalid_input", `Workflow "${workflow.name}": ${messageOf(cause)}`, {
			cause,
		});
	}
}

/** Runs an author's callback that belongs to no node, and gives up on it after a while. */
export async function callWithin<T>(
	clock: Clock,
	name: string,
	callback: (signal: AbortSignal) => MaybePromise<T>,
): Promise<T> {
	const controller = new AbortController();
	const late = Promise.withResolvers<never>();
	const cancel = clock.after(CALLBACK_TIMEOUT_MS, () => {
		late.reject(new Error(`${name} took more than ${CALLBACK_TIMEOUT_MS} ms`));
		controller.abort();
	});
	try {
		return await Promise.race([callback(controller.signal), late.promise]);
	} finally {
		cancel();
	}
}

export async function readTitle(
	{ name, title }: WorkflowDefinition,
	input: JsonValue,
	clock: Clock,
): Promise<string | undefined> {
	try {
		const text =
			typeof title === "function"
				? await callWithin(clock, "title", () => title({ input, workflowName: name }))
				: title;
		return text ? String(text) : undefined;
	} catch (cause) {
		throw new WorkflowError(
			"invalid_workflow",
			`Workflow "${name}": title failed: ${messageOf(cause)}`,
			{ cause },
		);
	}
}
