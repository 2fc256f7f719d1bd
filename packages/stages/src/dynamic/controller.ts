import { pathToFileURL } from "node:url";
import { type JsonValue, TaskError } from "@piw/engine";
import { controlsOf } from "../tasks/helper-context.ts";
import { reportThrown } from "../tasks/thrown.ts";
import { passingCalls, recordedCalls } from "./calls.ts";
import type { Execution } from "./execution.ts";
import { questions } from "./questions.ts";
import { Replay, type Request } from "./replay.ts";
import type { Outcome } from "./thread/inside.ts";
import { ControllerThread, failureOf } from "./thread/thread.ts";

const MAX_OUTPUT_CHARS = 1024 * 1024;

function controllerFailed(
	{ run, stage, attempt }: Execution,
	error: NonNullable<Outcome["error"]>,
): TaskError {
	const message = reportThrown(run, attempt, stage.dynamic.uses, error);
	const cause = Object.assign(new Error(error.message), { stack: error.stack });
	return new TaskError("dynamic_controller_failed", message, { cause });
}

/** Runs a controller in a thread of its own, and resolves with what it returned. */
export async function runController(execution: Execution): Promise<JsonValue> {
	const { run, stage, attempt, budget, record, sources } = execution;
	const url = pathToFileURL(run.bundlePath(stage.dynamic.uses)).href;
	const replay = new Replay(record.events, (event) => execution.write(event));
	const end = Promise.withResolvers<JsonValue>();
	const underWay = { waits: 0, chores: 0 };
	let printed = 0;
	let isOver = false;
	/** Set once the controller has returned. The calls that it left open still run to their end. */
	let returned: { value: JsonValue } | undefined;

	function fail(error: unknown): void {
		isOver = true;
		end.reject(error);
	}

	/** A `TaskError` is not the controller's to catch. */
	function refuse(error: unknown): Outcome {
		if (error instanceof TaskError) fail(error);
		return failureOf(error);
	}

	function checkIdle(): void {
		if (underWay.waits + underWay.chores > 0) return;
		if (returned) end.resolve(returned.value);
		else thread.release();
	}

	function track(
		kind: Request["kind"] | "passing",
		work: Promise<unknown>,
		done: (outcome: Outcome) => void,
	): void {
		const counter = kind === "helper" || kind === "passing" ? "chores" : "waits";
		const count = (change: number): void => {
			underWay[counter] += change;
			thread.clock.setSuspended(underWay.waits > 0 && underWay.chores === 0);
			checkIdle();
		};
		count(1);
		work
			.then((value) => ({ value }), refuse)
			.then((outcome) => {
				if (!isOver) done(outcome);
				count(-1);
			});
	}

	function call(name: string, args: unknown[], settle: (outcome: Outcome) => void): void {
		const plan = recorded[name];
		if (!plan) {
			track("passing", (async () => passing[name]?.(...(args as never[])))(), settle);
			return;
		}
		if (returned) return;
		const work = plan(...args);
		work.admit?.();
		const issued = replay.issue(work.request);
		track(issued.kind, work.start(issued), (outcome) => replay.finish(issued, outcome, settle));
	}

	const thread: ControllerThread = new ControllerThread({
		maxActiveMs: budget.limits.maxRuntimeMs,
		ask: (name, args) => answers[name]?.(...(args as never[])),
		call(name, args, settle) {
			try {
				if (!isOver) call(name, args, settle);
			} catch (error) {
				const outcome = refuse(error);
				if (!isOver) throw new Error(outcome.error?.message);
			}
		},
		onOutput(stream, text) {
			if (printed >= MAX_OUTPUT_CHARS) return;
			attempt.appendArtifact(
				stream === "stdout" ? "output.log" : "stderr.log",
				text.slice(0, MAX_OUTPUT_CHARS - printed),
			);
			printed += text.length;
		},
		onLost(why) {
			const message =
				"it ended without a result. It exited, or awaited something that cannot happen.";
			if (why instanceof Error) fail(controllerFailed(execution, why));
			else if (why === "overtime") fail(budget.exhausted("maxRuntimeMs"));
			else fail(replay.omission ?? controllerFailed(execution, { message }));
		},
	});
	const answers = questions(execution, thread);
	const recorded = recordedCalls(execution, thread);
	const passing = passingCalls(execution);

	const abort = (): void => fail(attempt.signal.reason);
	attempt.signal.addEventListener("abort", abort);
	if (attempt.signal.aborted) abort();
	const { dryRun } = run.context;
	const argument = {
		task: run.request.task,
		input: run.input ?? {},
		sources: controlsOf(sources.list),
		dryRun,
	};
	thread.invoke({ type: "controller", url, argument }).then(({ value = null, error }) => {
		if (isOver) return;
		const failure = error ? controllerFailed(execution, error) : replay.omission;
		if (failure) fail(failure);
		else returned = { value: value as JsonValue };
		checkIdle();
	});
	checkIdle();
	try {
		return await end.promise;
	} catch (error) {
		execution.tasks.abandon();
		throw error;
	} finally {
		isOver = true;
		attempt.signal.removeEventListener("abort", abort);
		await thread.close();
	}
}
