import { isAbsolute } from "node:path";
import type { WorkflowUpdateInput } from "@piw/updates-core";
import * as v from "valibot";
import { systemClock } from "../model/clock.ts";
import { messageOf } from "../model/errors.ts";
import type { ShellResult } from "../model/run-state.ts";
import { checkShape, count, fields, list, text } from "../model/shapes.ts";
import { describeExit, runCommand } from "./run-command.ts";

const MAX_ITEMS = 64;

export interface CommandBatchItem {
	id: string;
	command: string;
	args: string[];
	/** An absolute path. */
	cwd: string;
	/** An hour at most. */
	timeoutMs: number;
	maxOutputChars: number;
}

export interface CommandBatchItemResult extends ShellResult {
	id: string;
	outcome: "succeeded" | "failed" | "timedOut" | "cancelled";
	stdoutTruncated: boolean;
	stderrTruncated: boolean;
	error?: string;
}

export interface CommandBatchResult {
	schema: "pi-workflows.command-batch-result.v1";
	/** In the order of the request. */
	items: CommandBatchItemResult[];
	/** How many items were started and came to an end. */
	completed: number;
	total: number;
}

const requestShape = () =>
	fields({
		items: v.pipe(
			list(
				fields({
					id: v.pipe(
						text(),
						v.regex(/^[A-Za-z0-9][\w.:/-]{0,63}$/, "must be 1 to 64 letters, digits or . _ : / -"),
					),
					command: text(),
					args: list(v.string("must be a string")),
					cwd: v.pipe(text(), v.check(isAbsolute, "must be an absolute path")),
					timeoutMs: count(3_600_000),
					maxOutputChars: count(1_000_000),
				}),
			),
			v.maxLength(MAX_ITEMS, `must have at most ${MAX_ITEMS} items`),
			v.check(
				(items) => new Set(items.map(({ id }) => id)).size === items.length,
				"must not repeat an id",
			),
		),
		maxConcurrency: count(8),
	});

/**
 * Runs up to 64 commands, up to 8 at a time. A command's failure is in its result, and is never
 * thrown. To show the batch live, publish a `commandBatchUpdate` from `onItemSettled`.
 */
export async function runCommandBatch(
	request: { items: CommandBatchItem[]; maxConcurrency: number },
	options: {
		signal?: AbortSignal;
		/** Awaited before the slot is reused. What it throws is ignored. */
		onItemSettled?(result: CommandBatchItemResult, completed: number, total: number): unknown;
	} = {},
): Promise<CommandBatchResult> {
	checkShape(requestShape(), request, "runCommandBatch()", "invalid_input");
	const items = request.items.map((item) => notRun(item, "cancelled"));
	const queue = request.items.entries();
	let completed = 0;
	const work = async (): Promise<void> => {
		for (const [index, item] of queue) {
			if (options.signal?.aborted) return;
			const result = await runItem(item, options.signal);
			items[index] = result;
			completed++;
			try {
				await options.onItemSettled?.(result, completed, items.length);
			} catch {
				// A lost display update must not cost the batch its results.
			}
		}
	};
	await Promise.all(Array.from({ length: request.maxConcurrency }, work));
	return { schema: "pi-workflows.command-batch-result.v1", items, completed, total: items.length };
}

function notRun(
	{ id, command, args, cwd }: CommandBatchItem,
	outcome: CommandBatchItemResult["outcome"],
): CommandBatchItemResult {
	const nothing = { stdout: "", stderr: "", stdoutTruncated: false, stderrTruncated: false };
	return {
		id,
		outcome,
		command,
		args,
		cwd,
		exitCode: null,
		signal: null,
		durationMs: 0,
		...nothing,
	};
}

async function runItem(
	item: CommandBatchItem,
	signal: AbortSignal | undefined,
): Promise<CommandBatchItemResult> {
	try {
		const { result, ending, truncated } = await runCommand(item, { clock: systemClock, signal });
		const ran = {
			...result,
			id: item.id,
			stdoutTruncated: truncated.stdout,
			stderrTruncated: truncated.stderr,
		};
		if (ending === "aborted") return { ...ran, outcome: "cancelled" };
		if (ending === "timedOut")
			return { ...ran, outcome: ending, error: `Timed out after ${item.timeoutMs} ms` };
		if (result.exitCode === 0) return { ...ran, outcome: "succeeded" };
		return { ...ran, outcome: "failed", error: describeExit(result) };
	} catch (error) {
		return { ...notRun(item, "failed"), error: messageOf(error) };
	}
}

/** The update for a settled item. It holds counts and an outcome, and none of the command's output. */
export function commandBatchUpdate(
	batchKind: "review" | "ciWatch" | "verification",
	{ id, outcome }: CommandBatchItemResult,
	completed: number,
	total: number,
): WorkflowUpdateInput {
	const schema = "pi-workflows.command-batch-item.v1";
	return {
		type: "command-batch.item",
		key: `${batchKind}/${id}`,
		data: { schema, batchKind, itemId: id, outcome, completed, total },
	};
}
