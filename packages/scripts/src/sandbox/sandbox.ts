import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { TaskError } from "@piw/engine/internal";
import { bodyOf } from "../source/body.ts";
import { type Script, UNREPEATABLE } from "../source/script.ts";
import { type Effect, GLOBALS, type Input, install } from "./globals.ts";
import { type Reply, type Request, serve, type ThreadSetup } from "./thread.ts";

const MEMORY_MIB = 256;
const STEP_MS = 5_000;
/** For work inside one built-in function, which QuickJS does not interrupt. */
const GRACE_MS = 10_000;

/** A compiler that keeps function names wraps each function in a call of `__name`. */
const KEEP_NAMES = "const __name = (target) => target;";

function startThread(stepMs: number): Worker {
	const { resolve } = createRequire(import.meta.url);
	const load = (name: string): string => `require(${JSON.stringify(resolve(name))})`;
	const workerData: ThreadSetup = {
		prelude: `(() => { "use strict"; ${KEEP_NAMES} return (${install})(${JSON.stringify(UNREPEATABLE)}); })()`,
		memoryBytes: MEMORY_MIB * 2 ** 20,
		stackBytes: 2 ** 20,
		stepMs,
	};
	const source = `${KEEP_NAMES}
const { parentPort, workerData } = require("node:worker_threads");
(${serve})(parentPort, workerData, ${load("quickjs-emscripten-core")}, ${load("@jitl/quickjs-wasmfile-release-sync")}.default);`;
	return new Worker(source, {
		eval: true,
		execArgv: [],
		env: {},
		stdout: true,
		stderr: true,
		workerData,
		// QuickJS must reach its own limit on the stack before the thread does.
		resourceLimits: { stackSizeMb: 64 },
	});
}

/** QuickJS on a thread of its own. It runs only during `step`, so equal inputs give equal effects. */
export class Sandbox {
	/** In order of loading. */
	readonly scripts: Script[] = [];
	/** Whether its scripts, their args or their answers have had the words "[object". */
	hasSeenObjectTag = false;
	readonly #stepMs: number;
	readonly #thread: Worker;
	readonly #lost = new AbortController();

	constructor(stepMs: number = STEP_MS) {
		this.#stepMs = stepMs;
		this.#thread = startThread(stepMs).on("error", (error) => this.#lost.abort(error));
	}

	/** `script` goes with an input that starts one. After a rejection, the sandbox is of no more use. */
	async step(input: Input, script?: Script): Promise<Effect[]> {
		const code = script && {
			name: `script-${this.scripts.push(script) - 1}`,
			text: `({ ${GLOBALS} }) => async function () { "use strict"; ${bodyOf(script)}\n}`,
		};
		const { signal } = this.#lost;
		const timer = setTimeout(() => this.#lost.abort(this.#overtime()), this.#stepMs + GRACE_MS);
		const json = JSON.stringify(input);
		this.hasSeenObjectTag ||= [json, script?.source].some((text) => text?.includes("[object"));
		this.#thread.postMessage({ input: json, code } satisfies Request);
		const [reply] = (await once(this.#thread, "message", { signal })
			.catch(() => Promise.reject(signal.reason))
			.finally(() => clearTimeout(timer))) as [Reply];
		if ("effects" in reply) return JSON.parse(reply.effects);
		if (reply.isFull) {
			throw new TaskError(
				"script_limit",
				`The script needs more than its ${MEMORY_MIB} MiB of memory.`,
			);
		}
		throw reply.isLate ? this.#overtime() : new TaskError("script_error", reply.error);
	}

	/** The message, after the file and line of a stack's innermost frame in a script. */
	locate({ stack, message }: { stack: string; message: string }): string {
		const [, index = 0, line] = /script-(\d+):(\d+)/.exec(stack) ?? [];
		return `${this.scripts[Number(index)]?.file}${line ? `:${line}` : ""}: ${message}`;
	}

	async close(): Promise<void> {
		this.#lost.abort();
		await this.#thread.terminate();
	}

	#overtime(): TaskError {
		const message = `The script computed for over ${this.#stepMs / 1000} s without waiting for an agent. Look for a loop that never ends.`;
		return new TaskError("script_limit", message);
	}
}
