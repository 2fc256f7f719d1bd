import { type JsonObject, type JsonValue, toJson } from "../model/json.ts";
import { notificationId } from "../read/outbox.ts";
import { runAssistantAgent, runSubmittedAgent } from "./agent-node.ts";
import type { Stop } from "./compile.ts";
import type { NodeKind } from "./nodes.ts";
import { runShellNode } from "./shell-node.ts";
import type { Step } from "./step.ts";
import type { CheckpointNode, ComputeNode, FunctionActionNode, NotifyNode } from "./types.ts";

const RUNNERS: Readonly<Record<NodeKind, (node: never, step: Step) => unknown>> = {
	compute: (node: ComputeNode, step) => node.run(step.context()),
	action: (node: FunctionActionNode, step) => node.run(step.actionContext()),
	shell: runShellNode,
	agent: runSubmittedAgent,
	assistant: runAssistantAgent,
	notify: runNotify,
	checkpoint: runCheckpoint,
};

export async function executeStop(stop: Stop, step: Step): Promise<JsonValue> {
	if (stop.kind === "include") {
		const context = step.context();
		const raw = stop.include.input ? await stop.include.input(context) : context.input;
		return toJson(stop.child.input ? await stop.child.input(raw) : raw, "input");
	}
	if (stop.kind === "exit") {
		const { from, validate } = stop.exit;
		// An exit may follow the exit of an inner include, whose output is under that include's id.
		const output = step.context().outputs[from.split(".", 1)[0] as string];
		return {
			exit: stop.name,
			output: toJson(validate ? await validate(output) : output, "output"),
		};
	}
	const { node, kind } = stop;
	if (typeof node.timeoutMs === "function") {
		const timeoutMs = await node.timeoutMs(step.context());
		if (timeoutMs !== null && !(Number.isFinite(timeoutMs) && timeoutMs > 0)) {
			throw new TypeError("timeoutMs must return a positive number or null");
		}
		step.attempt.signal.throwIfAborted();
		step.attempt.setTimeout(timeoutMs);
	}
	return toJson(await RUNNERS[kind](node as never, step), "output");
}

async function runNotify(node: NotifyNode, step: Step): Promise<JsonValue> {
	const message = await node.message(step.context());
	if (typeof message !== "string" || message.trim() === "") {
		throw new TypeError("message must return text that is not blank");
	}
	step.notification = { kind: node.kind ?? "progress", message };
	return {
		notificationId: notificationId(step.run.runId, step.task.key),
		targetSessionId: step.run.conversationId ?? null,
	};
}

async function runCheckpoint(node: CheckpointNode, step: Step): Promise<unknown> {
	if (!node.run) return { summary: node.summary ?? "checkpoint" };
	const output = await node.run(step.context());
	if (!node.humanDecision) return output;
	// Displays show outputs, and a decision's subject is not for display.
	const { subject, ...decision } = output as JsonObject;
	await step.run.saveDocument(`decisions/${step.task.key}.json`, JSON.stringify(subject));
	return decision;
}
