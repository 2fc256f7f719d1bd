import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Job, Sample } from "./workload.ts";

export const PIW = new URL("../workloads/piw.ts", import.meta.url);
export const BARE = new URL("../workloads/bare.ts", import.meta.url);
export const OPENWORKFLOW = new URL("../../peers/openworkflow.js", import.meta.url);
export const LANGGRAPH = new URL("../../peers/langgraph.js", import.meta.url);

/** A process that holds one engine. */
export class Side {
	readonly #name: string;
	readonly #child: ChildProcess;
	readonly #exited: Promise<unknown>;
	readonly #errors: Promise<string>;

	private constructor(module: URL) {
		this.#name = basename(module.pathname).replace(/\.\w+$/, "");
		this.#child = fork(new URL("serve.ts", import.meta.url), [module.href], {
			execArgv: [],
			stdio: ["ignore", "inherit", "pipe", "ipc"],
			// Nothing else is inherited, so no key or setting can turn a peer's tracing on.
			env: {
				PATH: process.env.PATH,
				TMPDIR: process.env.TMPDIR,
				NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
				DO_NOT_TRACK: "1",
				LANGSMITH_TRACING: "false",
				OTEL_SDK_DISABLED: "true",
			},
		});
		this.#exited = once(this.#child, "exit");
		this.#errors = text(this.#child.stderr as Readable);
	}

	/** Resolves once the engine is loaded, so that one side's start-up never overlaps another's run. */
	static async start(module: URL): Promise<Side> {
		const side = new Side(module);
		await side.#reply();
		return side;
	}

	run(job: Job): Promise<Sample> {
		this.#child.send(job);
		return this.#reply() as Promise<Sample>;
	}

	async close(): Promise<void> {
		if (this.#child.connected) this.#child.disconnect();
		await this.#exited;
	}

	async #reply(): Promise<unknown> {
		const died = this.#exited.then(() => []);
		const [message] = await Promise.race([once(this.#child, "message"), died]);
		if (message === undefined)
			throw new Error(`The ${this.#name} side failed:\n${await this.#errors}`);
		return message;
	}
}

/** Runs one job in a process of its own. */
export async function runAlone(module: URL, job: Job): Promise<Sample> {
	const side = await Side.start(module);
	return side.run(job).finally(() => side.close());
}
