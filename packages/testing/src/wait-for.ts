import { setTimeout as sleep } from "node:timers/promises";

/** Only catches a hang, and ends before the test's own limit so that the message is seen. */
const PATIENCE_MS = 90_000;

/** Polls until `probe` gives something truthy. `describe` says what never happened. */
export async function waitFor<T>(
	probe: () => T | Promise<T>,
	describe: () => string = () => String(probe),
): Promise<Exclude<NonNullable<T>, false>> {
	const deadline = performance.now() + PATIENCE_MS;
	for (let delayMs = 2; ; delayMs = Math.min(delayMs * 2, 50)) {
		const value = await probe();
		if (value) return value as Exclude<NonNullable<T>, false>;
		if (performance.now() > deadline) throw new Error(`Gave up waiting for ${describe()}`);
		await sleep(delayMs);
	}
}
