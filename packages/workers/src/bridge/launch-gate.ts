import { availableParallelism } from "node:os";
import { SetupError } from "../base/setup-error.ts";
import { untilAborted } from "../base/waiting.ts";

const queue = new Set<() => void>();
let booting = 0;

function launchLimit(): number {
	const given = process.env.PI_WORKFLOW_MAX_CONCURRENT_LAUNCHES?.trim();
	if (!given) return Math.max(2, Math.floor(availableParallelism() / 2));
	if (/^[1-9]\d*$/.test(given)) return Number(given);
	throw new SetupError(
		"PI_WORKFLOW_MAX_CONCURRENT_LAUNCHES must be a whole number of 1 or more.",
		"Correct it, or unset it.",
	);
}

/** Hands the slot to the launch that has waited longest. */
function release(): void {
	const [next] = queue;
	if (!next) booting--;
	else {
		queue.delete(next);
		next();
	}
}

/** Runs `boot` when few enough children of this process are booting. */
export async function throughLaunchGate<T>(
	boot: () => Promise<T>,
	{ signal, onWait }: { signal?: AbortSignal; onWait?(text: string): void } = {},
): Promise<T> {
	const limit = launchLimit();
	if (booting < limit) booting++;
	else {
		onWait?.(`waiting for a launch slot (${limit} at a time)`);
		const { promise, resolve } = Promise.withResolvers<void>();
		queue.add(resolve);
		await untilAborted(promise, signal).catch((error: unknown) => {
			// If it has left the queue, the slot was handed over at the same moment.
			if (!queue.delete(resolve)) release();
			throw error;
		});
	}
	try {
		return await boot();
	} finally {
		release();
	}
}
