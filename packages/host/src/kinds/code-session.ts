import { fileURLToPath, pathToFileURL } from "node:url";
import { CodeProcess, CodeThread, type Link, type Offers, serving } from "@piw/code/internal";
import type { GraphHosting } from "../project/folders.ts";
import { ownEntry } from "../project/own-process.ts";
import { errorOf, pack, type Reply, unpack } from "./graph-wire.ts";

/** For loading a file, and for callbacks such as `input`, which no step's timeout covers. */
export const UNTIMED_LIMIT_MS = 60_000;

/** How a thread gets to its first module. */
function threadEntry(name: string): { url: string; argument: object; execArgv?: string[] } {
	const { url, loader, execArgv } = ownEntry(name);
	if (!loader) return { url: url.href, argument: {}, execArgv };
	const viaLoader = new URL("thread.js", pathToFileURL(loader)).href;
	return { url: viaLoader, argument: { file: fileURLToPath(url) } };
}

/** One thread's life in a process of its own, from loading a person's code until it is lost or closed. */
export class CodeSession<Request> {
	protected readonly underWay = new Set<Promise<unknown>>();
	readonly #process: CodeProcess;
	readonly #thread: CodeThread;
	readonly #started: Promise<number>;
	readonly #over = new AbortController();
	#closed: Promise<void> | undefined;

	constructor(
		name: "graph-thread" | "controller-thread",
		{ listener, closed, cwd }: GraphHosting & { cwd?: string },
		offers: Offers,
	) {
		this.#process = new CodeProcess(cwd);
		closed.addEventListener("abort", () => this.close(), { signal: this.#over.signal });
		const { execArgv, ...entry } = threadEntry(name);
		this.#thread = new CodeThread(this.#process, {
			apis: { start: (link: Link, given: object) => ({ ...given, link }) },
			execArgv,
			// Room for the largest output that the engine takes, as it is packed.
			maxMessageMiB: 192,
			...serving(offers),
			onOutput: (_stream, text) => listener.onOutput(text),
			onLost: (why) => {
				if (this.underWay.size === 0) listener.onError(why);
				void this.close();
			},
		});
		this.#started = this.#thread
			.invoke({ type: "module", api: "start", ...entry })
			.then(({ value, error }) => {
				if (error) throw errorOf({ name: "Error", ...error });
				return value as number;
			});
	}

	get isOver(): boolean {
		return this.#over.signal.aborted;
	}

	get isBusy(): boolean {
		return this.underWay.size > 0;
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
		this.underWay.add(sent);
		const { value, error } = await Promise.race([sent, late.promise]).finally(() => {
			clearTimeout(timer);
			this.underWay.delete(sent);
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
}
