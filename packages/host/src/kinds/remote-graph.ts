import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { CLEAN_UP_MS, CodeProcess, CodeThread, type Link, serving } from "@piw/code/internal";
import type { AnyWorkflow } from "@piw/engine";
import type { GraphHosting } from "../project/folders.ts";
import { LentContexts, signalOf } from "./graph-contexts.ts";
import type { Imported, Reply, Request } from "./graph-wire.ts";
import { errorOf, FUNCTION, faultOf, pack, unpack } from "./graph-wire.ts";
import type { Importer } from "./importer.ts";

/** For loading a file, and for callbacks such as `input`, which no step's timeout covers. */
const UNTIMED_LIMIT_MS = 60_000;
/** How long the process waits for a run to take the graph, or for another call. */
const LINGER_MS = 10_000;

/** How a thread gets to `graph-thread.ts`, however piw was installed. */
function threadEntry(): { url: string; argument: object; execArgv?: string[] } {
	const near = (path: string): string => new URL(path, import.meta.url).href;
	// The build puts every file in one folder.
	if (!import.meta.url.endsWith(".ts")) return { url: near("graph-thread.js"), argument: {} };
	const url = near("../graph-thread.ts");
	const loader: unknown = Reflect.get(globalThis, Symbol.for("piw.source-loader"));
	if (typeof loader !== "string")
		return { url, argument: {}, execArgv: ["--conditions=piw-source"] };
	const viaLoader = new URL("thread.js", pathToFileURL(loader)).href;
	return { url: viaLoader, argument: { file: fileURLToPath(url) } };
}

/** One thread's life, from loading the graph until it is lost or closed. */
class Session {
	readonly contexts = new LentContexts((signalId, reason) => this.#abort(signalId, reason));
	/** The calls that were under way at the last abort have ended, or the session has. */
	calm: Promise<unknown> | undefined;
	readonly #process = new CodeProcess();
	readonly #thread: CodeThread;
	readonly #started: Promise<number>;
	readonly #underWay = new Set<Promise<unknown>>();
	readonly #over = new AbortController();
	#closed: Promise<void> | undefined;

	constructor({ listener, closed }: GraphHosting) {
		closed.addEventListener("abort", () => this.close(), { signal: this.#over.signal });
		const { execArgv, ...entry } = threadEntry();
		this.#thread = new CodeThread(this.#process, {
			apis: { graph: (link: Link, given: object) => ({ ...given, link }) },
			execArgv,
			// Room for the largest output that the engine takes, as it is packed.
			maxMessageMiB: 192,
			...serving(this.contexts.offers),
			onOutput: (_stream, text) => listener.onOutput(text),
			onLost: (why) => {
				if (this.#underWay.size === 0) listener.onError(why);
				void this.close();
			},
		});
		this.#started = this.#thread
			.invoke({ type: "module", api: "graph", ...entry })
			.then(({ value, error }) => {
				if (error) throw errorOf({ name: "Error", ...error });
				return value as number;
			});
	}

	get isOver(): boolean {
		return this.#over.signal.aborted;
	}

	get isBusy(): boolean {
		return this.#underWay.size > 0;
	}

	async send<T>(request: Request, limitMs?: number): Promise<T> {
		const late = Promise.withResolvers<never>();
		const giveUp = (): void => {
			late.reject(new Error(`The workflow's code did not return within ${limitMs} ms.`));
			void this.close();
		};
		let timer: NodeJS.Timeout | undefined;
		const sent = this.#started.then((key) => {
			if (limitMs !== undefined) timer = setTimeout(giveUp, limitMs);
			return this.#thread.invoke({ type: "callback", key, argument: { text: pack(request) } });
		});
		this.#underWay.add(sent);
		const { value, error } = await Promise.race([sent, late.promise]).finally(() => {
			clearTimeout(timer);
			this.#underWay.delete(sent);
		});
		const reply = error ? { fault: { name: "Error", ...error } } : unpack<Reply>(value);
		if ("fault" in reply) throw errorOf(reply.fault);
		return reply.value as T;
	}

	close(): Promise<void> {
		this.#over.abort();
		this.#closed ??= this.#process.close();
		return this.#closed;
	}

	/** Code that does not heed its signal would hold the next step up, so its thread is ended. */
	#abort(signalId: number, reason: unknown): void {
		if (this.isOver) return;
		const told = this.send({ type: "abort", signalId, reason: faultOf(reason) });
		const ended = Promise.allSettled([told, ...this.#underWay]).then(() => true);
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
