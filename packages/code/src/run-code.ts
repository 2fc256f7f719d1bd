import { type Attempt, type JsonValue, TaskError } from "@piw/engine/internal";
import type { Call, Replay, Request } from "./replay/replay.ts";
import type { Api, Invocation, Outcome } from "./thread/inside.ts";
import { logOutput } from "./thread/output.ts";
import { type CodeProcess, ProcessLost } from "./thread/process.ts";
import { CodeThread, failureOf, type Offers } from "./thread/thread.ts";

/**
 * A call that has passed its checks. Whatever it throws goes to the code, except for a `TaskError`,
 * which ends it.
 */
export interface Work {
	request: Request;
	/** Its time counts as the code's own. Otherwise the code is only waiting for it. */
	isChore?: boolean;
	/** Runs before the request is recorded. */
	admit?(): void;
	/** Runs on a replay too, where it must find its earlier result rather than repeat the work. */
	start(call: Call): Promise<unknown>;
}

/** What the code can ask of its owner, by name. */
export interface Services extends Offers {
	/** Their requests and results go through the replay. */
	recorded: Record<string, (...args: unknown[]) => Work>;
}

export interface Code {
	apis: Record<string, Api>;
	entry: Invocation;
	maxActiveMs: number;
	/** Decides when a result is handed over, and which requests a later pass may make. */
	replay: Pick<Replay, "issue" | "finish" | "omission">;
	connect(thread: CodeThread): Services;
	/** The errors for code that throws or is lost, and for code that uses up `maxActiveMs`. */
	failure(error: NonNullable<Outcome["error"]>): TaskError;
	overtime(): TaskError;
	/** Hears of a failure at once, while the thread is still closing. */
	abandon(): void;
}

/**
 * Runs a workflow's code in a thread of its own, and resolves with what it returned. It rejects with
 * `ProcessLost` if other code may have ended the process.
 */
export async function runCode(
	process: CodeProcess,
	attempt: Pick<Attempt, "signal" | "appendArtifact">,
	code: Code,
): Promise<JsonValue> {
	attempt.signal.throwIfAborted();
	const { replay } = code;
	const end = Promise.withResolvers<JsonValue>();
	const underWay = { waits: 0, chores: 0 };
	let isOver = false;
	/** Set once the code has returned. The calls that it left open still run to their end. */
	let returned: { value: JsonValue } | undefined;

	function fail(error: unknown): void {
		isOver = true;
		end.reject(error);
	}

	/** A `TaskError` is not the code's to catch. */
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
		counter: keyof typeof underWay,
		work: Promise<unknown>,
		done: (outcome: Outcome) => void,
	): void {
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
			track("chores", (async () => passing[name]?.(...(args as never[])))(), settle);
			return;
		}
		if (returned) return;
		const work = plan(...args);
		work.admit?.();
		const issued = replay.issue(work.request);
		track(work.isChore ? "chores" : "waits", work.start(issued), (outcome) =>
			replay.finish(issued, outcome, settle),
		);
	}

	const thread: CodeThread = new CodeThread(process, {
		apis: code.apis,
		limit: { maxActiveMs: code.maxActiveMs, onSpent: () => fail(code.overtime()) },
		ask: (name, args) => questions[name]?.(...(args as never[])),
		call(name, args, settle) {
			try {
				if (!isOver) call(name, args, settle);
			} catch (error) {
				const outcome = refuse(error);
				if (!isOver) throw new Error(outcome.error?.message);
			}
		},
		onOutput: logOutput(attempt),
		onDrained() {
			const message = "it ended without a result. It awaited something that cannot happen.";
			fail(replay.omission ?? code.failure({ message }));
		},
		onLost: (why) => fail(why instanceof ProcessLost && why.wasShared ? why : code.failure(why)),
	});
	const { questions, recorded, passing } = code.connect(thread);

	const abort = (): void => fail(attempt.signal.reason);
	attempt.signal.addEventListener("abort", abort);
	thread.invoke(code.entry).then(({ value = null, error }) => {
		if (isOver) return;
		const failure = error ? code.failure(error) : replay.omission;
		if (failure) fail(failure);
		else returned = { value: value as JsonValue };
		checkIdle();
	});
	checkIdle();
	try {
		return await end.promise;
	} catch (error) {
		code.abandon();
		throw error;
	} finally {
		isOver = true;
		attempt.signal.removeEventListener("abort", abort);
		await thread.close();
	}
}
