import { CLEAN_UP_MS } from "@piw/code/internal";
import type { ReconcileResult, Resource } from "@piw/controllers";
import type { LoadedController, Port } from "@piw/controllers/internal";
import { messageOf } from "@piw/engine";
import { CodeSession, UNTIMED_LIMIT_MS } from "../kinds/code-session.ts";
import { explain } from "../kinds/graph-loader.ts";
import type { Context } from "../project/context.ts";
import { type GraphListener, realPath } from "../project/folders.ts";

/** How long a controller's process outlives its last call. */
const LINGER_MS = 300_000;

export type ControllerRequest =
	| { type: "import"; file: string }
	| { type: "initialStatus"; spec: unknown }
	| { type: "reconcile"; id: number; resource: Resource }
	| { type: "abort"; id: number; message: string };

interface Loaded {
	session: CodeSession<ControllerRequest>;
	controller: Promise<LoadedController>;
}

/**
 * Loads each controller's file in a child process of its own, so that its commands end with it. The
 * process is started again after it has died, and when the file has changed.
 */
export class RemoteControllers {
	readonly #context: Context;
	readonly #listener: GraphListener;
	/** By the hash of the code, and its path. */
	readonly #loaded = new Map<string, Loaded>();
	readonly #ports = new Map<number, Port>();
	readonly #closer = new AbortController();
	#lastId = 0;

	constructor(context: Context) {
		const { project, log } = context;
		this.#context = context;
		this.#listener = {
			onOutput: project.graphHosting
				? (text) => project.graphHosting?.listener.onOutput(text)
				: (text) => log(text.trimEnd()),
			onError: (error) => log(`A controller's code failed outside any reconcile: ${error.message}`),
		};
	}

	load(path: string, hash: string): Promise<LoadedController> {
		this.#closer.signal.throwIfAborted();
		for (const [key, { session }] of this.#loaded) if (session.isOver) this.#loaded.delete(key);
		const loaded = this.#loaded.get(hash + path) ?? this.#open(realPath(path));
		this.#loaded.set(hash + path, loaded);
		return loaded.controller;
	}

	async close(): Promise<void> {
		this.#closer.abort();
		await Promise.all(this.#loaded.values().map(({ session }) => session.close()));
	}

	#open(file: string): Loaded {
		const port = (id: number, method: keyof Port, args: unknown[]): unknown => {
			const lent = this.#ports.get(id);
			if (!lent) throw new Error("This reconcile is over. Await each call of ctx.");
			return Reflect.apply(lent[method], lent, args);
		};
		const session = new CodeSession<ControllerRequest>(
			"controller-thread",
			// Pi may have opened the project from another folder, where an effect must not land.
			{
				listener: this.#listener,
				closed: new AbortController().signal,
				cwd: this.#context.project.cwd,
			},
			{ questions: {}, passing: { port } },
		);
		const lingering = setTimeout(() => session.isBusy || session.close(), LINGER_MS).unref();
		const send = async <T>(request: ControllerRequest, limitMs?: number): Promise<T> => {
			try {
				return await session.send<T>(request, limitMs);
			} catch (error) {
				// Whatever it started must be dead before the resource is reconciled again.
				if (session.isOver || request.type === "import") await session.close();
				throw await explain(this.#context.project, file, error);
			} finally {
				lingering.refresh();
			}
		};

		const reconcile: LoadedController["reconcile"] = async (resource, lent, signal) => {
			const id = ++this.#lastId;
			let deadline: NodeJS.Timeout | undefined;
			const abort = (): void => {
				session.send({ type: "abort", id, message: messageOf(signal.reason) }).catch(() => {});
				deadline = setTimeout(() => session.close(), CLEAN_UP_MS);
			};
			signal.addEventListener("abort", abort);
			this.#ports.set(id, lent);
			try {
				return await send<ReconcileResult>({ type: "reconcile", id, resource });
			} finally {
				this.#ports.delete(id);
				signal.removeEventListener("abort", abort);
				clearTimeout(deadline);
			}
		};
		type Head = Pick<LoadedController, "name" | "timeoutMs">;
		const controller = send<Head>({ type: "import", file }, UNTIMED_LIMIT_MS).then((head) => ({
			...head,
			initialStatus: (spec: unknown) => send({ type: "initialStatus", spec }, UNTIMED_LIMIT_MS),
			reconcile,
		}));
		return { session, controller };
	}
}
