import assert from "node:assert/strict";
import { action, defineWorkflow, fractionParser, shell } from "@piw/engine";
import { median } from "../harness/rows.ts";
import type { Timing, Workload } from "../harness/workload.ts";
import { nthUpdate, UPDATE_GAP_MS, type UpdateOptions } from "./progress.ts";
import { timeRun } from "./timed-run.ts";

/** Publishes in one action. Each update moves the engine's clock on, to stay within the rate limit. */
async function publishing(
	dir: string,
	options: UpdateOptions,
	drive: (publish: (index: number) => Promise<unknown>) => Promise<void>,
): Promise<Timing> {
	let aheadMs = 0;
	const clock = {
		now: () => Date.now() + aheadMs,
		after(delayMs: number, fire: () => void) {
			const timer = setTimeout(fire, delayMs);
			return () => clearTimeout(timer);
		},
		at: () => assert.fail("Nothing waits for a time."),
	};
	const publish = action({
		run: ({ publishUpdate }) =>
			drive((index) => {
				aheadMs += UPDATE_GAP_MS;
				return publishUpdate(nthUpdate(index, options));
			}),
	});
	const workflow = defineWorkflow({
		name: "updates",
		startAt: "publish",
		nodes: { publish },
		edges: [],
	});
	const { ms, synchronous, view } = await timeRun(dir, { clock }, workflow);
	assert.equal(view.updates.length, Math.min(options.keys, options.size));
	assert.equal(view.updates.at(-1)?.data.completed, options.size - 1);
	return { ms, synchronous };
}

/** Awaits each update. The time is the whole run's. */
export const updates: Workload<UpdateOptions> = (dir, options) =>
	publishing(dir, options, async (publish) => {
		for (let index = 0; index < options.size; index++) await publish(index);
	});

/** Every track publishes at once, round after round, which gets through many updates quickly. */
export const updatesTogether: Workload<UpdateOptions> = (dir, options) =>
	publishing(dir, options, async (publish) => {
		for (let start = 0; start < options.size; start += options.keys) {
			await Promise.all(Array.from({ length: options.keys }, (_, key) => publish(start + key)));
		}
	});

/** Awaits each update. The time is that of the median call. */
export const updateLatency: Workload<UpdateOptions> = async (dir, options) => {
	const times: number[] = [];
	const { synchronous } = await publishing(dir, options, async (publish) => {
		for (let index = 0; index < options.size; index++) {
			const began = performance.now();
			await publish(index);
			times.push(performance.now() - began);
		}
	});
	return { ms: median(times), synchronous };
};

const LINE_BYTES = 1_000;

/** `size` bytes from a command. The parser reads every line, and the last is a progress line. */
export const shellOutput: Workload<{ size: number }> = async (dir, { size }) => {
	const parse = fractionParser();
	let lines = 0;
	const script = 'yes "$1" | head -c "$2"; echo 7/7';
	const print = shell({
		exec: () => ({
			command: "sh",
			args: ["-c", script, "sh", "log ".repeat(LINE_BYTES).slice(0, LINE_BYTES - 1), `${size}`],
		}),
		updates: {
			parseLine(line) {
				lines++;
				return parse(line);
			},
		},
	});
	const workflow = defineWorkflow({
		name: "output",
		startAt: "print",
		nodes: { print },
		edges: [],
	});
	const { ms, synchronous, view } = await timeRun(dir, {}, workflow);
	assert.equal(lines, size / LINE_BYTES + 1);
	assert.equal(view.updates[0]?.data.completed, 7);
	return { ms, synchronous };
};
