import type { Attempt } from "@piw/engine/internal";
import type { Api, Outcome } from "./thread/inside.ts";
import { logOutput } from "./thread/output.ts";
import { type CodeProcess, ProcessLost } from "./thread/process.ts";
import { CodeThread, type Offers, serving, type ThreadOwner } from "./thread/thread.ts";

/** Of threads whose function has returned. Past it, the oldest is ended with what it left running. */
const MAX_SPARE_THREADS = 16;

export interface FunctionCall extends Offers {
	/** Of a module whose default export is the function. */
	url: string;
	/** Makes the function's argument of `argument`. */
	api: Api;
	argument: object;
	/** Hears of an error from what the function left running when it returned. */
	onLateError(error: Error): void;
}

/** A thread, and the call that it serves or served last. */
interface Seat {
	thread: CodeThread;
	api: Api;
	guest: Pick<ThreadOwner, "ask" | "call" | "onOutput" | "onLost">;
}

const spares = new WeakMap<CodeProcess, Set<Seat>>();

/** Only a thread in which nothing is left running is used again, so an error is always the call's own. */
function seatFor(process: CodeProcess, spare: Set<Seat>, api: Api, guest: Seat["guest"]): Seat {
	const free = spare.values().find((seat) => seat.api === api && seat.thread.isIdle);
	if (free) {
		spare.delete(free);
		return Object.assign(free, { guest });
	}
	const thread = new CodeThread(process, {
		apis: { call: api },
		// As much as a task's output can be.
		maxMessageMiB: 64,
		ask: (...args) => seat.guest.ask(...args),
		call: (...args) => seat.guest.call(...args),
		onOutput: (...args) => seat.guest.onOutput(...args),
		onLost(why) {
			spare.delete(seat);
			seat.guest.onLost(why);
		},
	});
	const seat: Seat = { thread, api, guest };
	return seat;
}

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
	const spare = spares.get(process) ?? new Set();
	spares.set(process, spare);
	let hasReturned = false;
	let lost: Error | undefined;
	const seat = seatFor(process, spare, call.api, {
		...serving(call),
		onOutput: logOutput(attempt),
		onLost(why) {
			lost = why;
			if (hasReturned && !seat.thread.isIdle) call.onLateError(why);
		},
	});
	const { thread } = seat;
	const abort = (): void => void thread.close({ mayCleanUp: true });
	signal.addEventListener("abort", abort);
	const { url, argument } = call;
	const outcome = await thread.invoke({ type: "module", api: "call", url, argument });
	signal.removeEventListener("abort", abort);
	signal.throwIfAborted();
	if (lost instanceof ProcessLost && lost.wasShared) throw lost;
	if (lost) return outcome;
	hasReturned = true;
	thread.release();
	spare.add(seat);
	for (const oldest of spare) {
		if (spare.size <= MAX_SPARE_THREADS) break;
		spare.delete(oldest);
		void oldest.thread.close();
	}
	return outcome;
}
