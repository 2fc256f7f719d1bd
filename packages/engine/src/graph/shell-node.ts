import { resolve } from "node:path";
import { parseUpdates } from "@piw/shell-parser";
import type { WorkflowUpdateInput } from "@piw/updates-core";
import * as v from "valibot";
import { TaskError } from "../model/errors.ts";
import {
	argument,
	checkShape,
	count,
	fields,
	flag,
	list,
	positive,
	text,
} from "../model/shapes.ts";
import { RECEIPT_ARTIFACT } from "../read/graph-state.ts";
import { LatestUpdates } from "../shell/latest-updates.ts";
import { describeExit, runCommand } from "../shell/run-command.ts";
import type { Step } from "./step.ts";
import type { ShellActionNode } from "./types.ts";

const ERROR_TAIL_CHARS = 1_000;

const commandShape = () =>
	fields({
		command: text(),
		args: v.optional(list(argument())),
		cwd: v.optional(text()),
		env: v.optional(v.record(v.string(), v.optional(argument()), "must be an object")),
		stdin: v.optional(v.string("must be a string")),
		shell: v.optional(v.union([flag(), text()], "must be true, false or a shell's path")),
		allowNonZeroExit: v.optional(flag()),
		timeoutMs: v.optional(positive()),
		maxOutputChars: v.optional(count()),
	});

export async function runShellNode(node: ShellActionNode, step: Step): Promise<unknown> {
	const { attempt, run } = step;
	const { cwd, env } = step.place.settings;
	const command = await node.exec(step.context());
	checkShape(commandShape(), command, "The result of exec");
	const {
		streams = ["stdout"],
		onRateLimit = "wait",
		parseLine,
		splitOnCarriageReturn,
	} = node.updates ?? {};
	const context = step.actionContext();
	const stop = new AbortController();
	const latest =
		onRateLimit === "latest" ? new LatestUpdates(attempt, (error) => stop.abort(error)) : undefined;
	const publish = (update: WorkflowUpdateInput): unknown =>
		latest ? latest.offer(update) : attempt.publishUpdate(update, { wait: onRateLimit === "wait" });

	const { result, ending } = await runCommand(
		{ ...command, cwd: resolve(cwd, command.cwd ?? ""), env: { ...env, ...command.env } },
		{
			clock: run.clock,
			signal: AbortSignal.any([attempt.signal, stop.signal]),
			trackProcessGroup: (pid) => attempt.trackProcessGroup(pid),
			onText: (stream, text) =>
				attempt.appendArtifact(stream === "stdout" ? "output.log" : "stderr.log", text),
			readers: parseLine && {
				streams,
				async read(stream, bytes) {
					const options = { stream, splitOnCarriageReturn };
					const updates = parseUpdates(bytes, {
						...options,
						parseLine: (line) => parseLine(line, context),
					});
					for await (const update of updates) await publish(update);
				},
			},
		},
	);
	await latest?.drained();
	stop.signal.throwIfAborted();
	const { stdout: _, stderr, ...receipt } = result;
	step.saveArtifact(RECEIPT_ARTIFACT, JSON.stringify(receipt));
	if (ending === "timedOut") {
		throw new TaskError("timed_out", `${command.command} timed out after ${command.timeoutMs} ms`);
	}
	if (result.exitCode !== 0 && !command.allowNonZeroExit) {
		const tail = stderr.trim().slice(-ERROR_TAIL_CHARS);
		throw new TaskError("command_failed", describeExit(result) + (tail && `: ${tail}`));
	}
	return node.parse ? node.parse(result, step.context()) : result;
}
