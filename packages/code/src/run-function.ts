import type { Attempt } from "@piw/engine/internal";
import type { Api, Outcome } from "./thread/inside.ts";
import { logOutput } from "./thread/output.ts";
import { ThreadPool } from "./thread/pool.ts";
import { type CodeProcess, ProcessLost } from "./thread/process.ts";
import { type Offers, serving } from "./thread/thread.ts";

export interface FunctionCall extends Offers {
	/** Of a module whose default export is the function. */
	url: string;
	/** Makes the function's argument of `argument`. */
	api: Api;
	argument: object;
	/** Hears of an error from what the function left running when it returned. */
	onLateError(error: Error): void;
}

const pools = new WeakMap<CodeProcess, ThreadPool>();

/**
 * Calls a function in a thread that it has to itself. It rejects if the attempt is aborted, and with
 * `ProcessLost` if other code may have ended the process. Any other failure is in the outcome.
 */
export async function runFunction(
	process: CodeProcess,
	attempt: Pick<Attempt, "signal" | "appendArtifact">,
	call: FunctionCall,
): Promise<Outcome> {
	const { signal } = attempt;
	signal.throwIfAborted();
	const pool = pools.get(process) ?? new ThreadPool(process);
	pools.set(process, pool);
	let hasReturned = false;
	let lost: Error | undefined;
	const thread = await pool.take(call.api, signal, {
		...serving(call),
		onOutput: logOutput(attempt),
		onLost(why) {
			lost = why;
			if (hasReturned && !thread.isIdle) call.onLateError(why);
		},
	});
	const abort = (): void => void thread.close({ mayCleanUp: true });
	signal.addEventListener("abort", abort);
	if (signal.aborted) abort();
	const { url, argument } = call;
	const outcome = await thread.invoke({ type: "module", api: "call", url, argument });
	signal.removeEventListener("abort", abort);
	signal.throwIfAborted();
	if (lost instanceof ProcessLost && lost.wasShared) throw lost;
	if (lost) return outcome;
	hasReturned = true;
	pool.release(thread);
	return outcome;
}
