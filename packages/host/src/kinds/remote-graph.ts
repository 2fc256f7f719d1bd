import { setTimeout as sleep } from "node:timers/promises";
import { CLEAN_UP_MS } from "@piw/code/internal";
import type { AnyWorkflow } from "@piw/engine";
import type { GraphHosting } from "../project/folders.ts";
import { CodeSession, UNTIMED_LIMIT_MS } from "./code-session.ts";
import { LentContexts, signalOf } from "./graph-contexts.ts";
import { FUNCTION, faultOf, type Imported, type Request } from "./graph-wire.ts";
import type { Importer } from "./importer.ts";

/** How long the process waits for a run to take the graph, or for another call. */
const LINGER_MS = 10_000;

class Session extends CodeSession<Request> {
	readonly contexts: LentContexts;
	/** The calls that were under way at the last abort have ended, or the session has. */
	calm: Promise<unknown> | undefined;

	constructor(hosting: GraphHosting) {
		const contexts: LentContexts = new LentContexts((id, reason) => this.#abort(id, reason));
		super("graph-thread", hosting, contexts.offers);
		this.contexts = contexts;
	}

	/** Code that does not heed its signal would hold the next step up, so its thread is ended. */
	#abort(signalId: number, reason: unknown): void {
		if (this.isOver) return;
		const told = this.send({ type: "abort", signalId, reason: faultOf(reason) });
		const ended = Promise.allSettled([told, ...this.underWay]).then(() => true);
		this.calm = Promise.race([ended, sleep(CLEAN_UP_MS, false, { ref: false })]).then((hasEnded) =>
			hasEnded ? undefined : this.close(),
		);
	}
}

/**
 * Imports a graph's files in a child process, and gives copies of their workflows whose functions
 * call into it. If the code there dies, the calls under way fail, and the next loads the files again.
 */
export class RemoteGraph implements Importer {
	readonly homes = new Map<AnyWorkflow, string>();
	readonly #hosting: GraphHosting;
	readonly #checkUnchanged: () => void;
	readonly #files: string[] = [];
	#session: Session | undefined;
	#loaded: Promise<unknown> | undefined;
	#holds = 0;
	#lingering: NodeJS.Timeout | undefined;

	/** `checkUnchanged` throws if a file is no longer as it was when it was admitted. */
	constructor(hosting: GraphHosting, checkUnchanged: () => void) {
		this.#hosting = hosting;
		this.#checkUnchanged = checkUnchanged;
	}

	async importFile(file: string): Promise<unknown> {
		const { exports, homes } = await this.#use((session) =>
			session.send<Imported>({ type: "import", file }, UNTIMED_LIMIT_MS),
		);
		this.#files.push(file);
		for (const [workflow, home] of homes) this.homes.set(workflow as AnyWorkflow, home);
		const copies = new Set<object>([exports]);
		for (const copy of copies) {
			for (const [name, value] of Object.entries(copy)) {
				if (typeof value !== "object" || value === null) continue;
				const { [FUNCTION]: key, ...members } = value;
				if (key === undefined) copies.add(value);
				else Reflect.set(copy, name, Object.assign(this.#call.bind(this, key), members));
			}
		}
		return exports;
	}

	/** Keeps the process for a run, until the function that it gives is called. */
	hold(): () => Promise<void> {
		this.#holds++;
		return async () => {
			if (--this.#holds === 0) await this.close();
		};
	}

	async close(): Promise<void> {
		clearTimeout(this.#lingering);
		const session = this.#session;
		await session?.calm;
		await session?.close();
	}

	#call(key: string, ...given: unknown[]): Promise<unknown> {
		const signal = given.map(signalOf).find(Boolean);
		const check = (): void => signal?.throwIfAborted();
		const call = (session: Session): Promise<unknown> => {
			check();
			const args = given.map((argument) => session.contexts.lend(argument));
			return session.send({ type: "call", key, args }, signal ? undefined : UNTIMED_LIMIT_MS);
		};
		return this.#use(call, check);
	}

	async #use<T>(work: (session: Session) => Promise<T>, check?: () => void): Promise<T> {
		await this.#session?.calm;
		check?.();
		if (!this.#session || this.#session.isOver) this.#restart();
		const session = this.#session as Session;
		try {
			await this.#loaded;
			return await work(session);
		} finally {
			clearTimeout(this.#lingering);
			const closeUnused = (): unknown => this.#holds > 0 || session.isBusy || session.close();
			this.#lingering = setTimeout(closeUnused, LINGER_MS).unref();
		}
	}

	#restart(): void {
		const files = [...this.#files];
		if (files.length > 0) this.#checkUnchanged();
		const session = new Session(this.#hosting);
		this.#session = session;
		this.#loaded = (async () => {
			for (const file of files) await session.send({ type: "import", file }, UNTIMED_LIMIT_MS);
		})();
		this.#loaded.catch(() => session.close());
	}
}
