import { EventEmitter, once } from "node:events";
import type { DBOSClient } from "@dbos-inc/dbos-sdk";
import type { Database } from "../link/database.ts";
import { newClient, removeWorkflows } from "../link/libraries.ts";
import { Presence, repeat } from "../link/presence.ts";
import {
	APPLICATION,
	type Card,
	type Frame,
	Line,
	type Order,
	POLL_MS,
	PROTOCOL,
	queueFor,
	stayId,
	type ToOwner,
	type ToRunner,
	WORKFLOW,
} from "../link/protocol.ts";
import { untilAborted } from "../link/waiting.ts";
import { CARDS, isUnprepared } from "./fleet.ts";

const POOL_SIZE = 8;
const WATCH_MS = 500;
const LINGER_MS = 2_000;
/** Given 0 seconds, DBOS may set a negative timer, and Node then prints a warning. */
const NO_WAIT = -1;

/** The runner has died, or has given the task up. */
export class RunnerLost extends Error {}

/** One task's stay on one runner. */
export interface Stay {
	line: Line<ToRunner, ToOwner>;
	/** Aborts when it has ended. The line's methods then reject with its reason. */
	signal: AbortSignal;
	/** Resolves once nothing of it is left in the database. Never rejects. */
	end(reason?: unknown): Promise<void>;
}

interface Watched extends Stay {
	isEnqueued: boolean;
	runner?: number;
	wake?(): void;
}

const hubs = new Map<string, Hub>();

/** This process's connections to one database, which all of its runs share. */
export class Hub {
	/** Emits `change` when `cards` has been read again, and when an outage begins or ends. */
	readonly events: EventEmitter = new EventEmitter().setMaxListeners(0);
	/** The runners that are alive. Unknown at first. */
	cards: Card[] | undefined;
	outage: { why: string; over: PromiseWithResolvers<void> } | undefined;
	readonly #database: Database;
	readonly #presence: Presence;
	readonly #client: Promise<DBOSClient>;
	readonly #stays = new Map<string, Watched>();
	readonly #closing = new AbortController();
	#count = 0;
	#holders = 0;
	#linger: NodeJS.Timeout | undefined;

	private constructor(database: Database) {
		this.#database = database;
		this.#client = newClient(database, POOL_SIZE);
		this.#presence = new Presence(database, {
			onNotice: (id) => this.#stays.get(id)?.wake?.(),
			onOutage: (why, isMissing) => {
				this.outage?.over.resolve();
				// The first runner makes the database.
				if (isMissing) this.cards = [];
				this.outage = !why || isMissing ? undefined : { why, over: Promise.withResolvers() };
				this.events.emit("change");
			},
		});
		const { signal } = this.#closing;
		const watch = (): void => {
			void repeat(WATCH_MS, signal, () => this.#readCards());
			void repeat(WATCH_MS, signal, () => this.#findLost());
		};
		this.#presence.joined.then(watch, () => {});
	}

	/** Call `release` once, when the task has ended. */
	static hold(database: Database): Hub {
		const hub = hubs.get(database.url) ?? new Hub(database);
		hubs.set(database.url, hub);
		hub.#holders++;
		clearTimeout(hub.#linger);
		return hub;
	}

	release(): void {
		if (--this.#holders > 0) return;
		this.#linger = setTimeout(() => {
			hubs.delete(this.#database.url);
			this.#closing.abort();
			this.#presence.leave();
			this.#client.then((client) => client.destroy()).catch(() => {});
		}, LINGER_MS);
	}

	async #readCards(): Promise<void> {
		const rows = await this.#presence.query<{ card: Card }>(CARDS).catch((error: unknown) => {
			if (isUnprepared(error)) return [];
			throw error;
		});
		this.cards = rows.map(({ card }) => card);
		this.events.emit("change");
	}

	async #findLost(): Promise<void> {
		const watched = [...this.#stays].filter(([, { isEnqueued }]) => isEnqueued);
		if (watched.length === 0 || this.outage) return;
		const workflowIDs = watched.map(([id]) => id);
		const found = await (await this.#client).listWorkflows({
			workflowIDs,
			loadInput: false,
			loadOutput: false,
		});
		const byId = new Map(found.map((workflow) => [workflow.workflowID, workflow]));
		for (const [id, stay] of watched) {
			const { status, executorId } = byId.get(id) ?? {};
			// One that succeeded has said its last word, which is there to be read.
			if (status === "ENQUEUED" || status === "SUCCESS") continue;
			if (stay.runner === undefined) this.#presence.sawAlive(Number(executorId));
			stay.runner = Number(executorId);
			if (status !== "PENDING" || this.#presence.isGone(stay.runner))
				void stay.end(new RunnerLost());
		}
	}

	/** Puts a task in the queue. The stay ends when `signal` aborts. */
	async enqueue(order: Order, signal: AbortSignal): Promise<Stay> {
		await untilAborted(this.#presence.joined, signal);
		// The first runner makes DBOS's tables.
		while (!this.cards?.some(({ protocol }) => protocol === PROTOCOL))
			await once(this.events, "change", { signal });
		const client = await this.#client;
		signal.throwIfAborted();
		const id = stayId(this.#presence.id, ++this.#count);
		const enqueued = client.enqueue(
			{
				workflowID: id,
				workflowName: WORKFLOW,
				queueName: queueFor(order.label),
				appVersion: PROTOCOL,
				applicationName: APPLICATION,
			},
			order,
		);
		const ending = new AbortController();
		const abort = (): void => void stay.end(signal.reason);
		let ended: Promise<void> | undefined;
		const remove = async (): Promise<void> => {
			if (stay.runner) await this.#presence.tell(stay.runner, id);
			await enqueued.catch(() => {});
			// What is left behind here, a runner removes once this process is gone.
			await removeWorkflows(client, [id]).catch(() => {});
		};
		const stay: Watched = {
			isEnqueued: false,
			signal: ending.signal,
			line: new Line({
				write: (number, frame) =>
					untilAborted(this.#write(client, id, number, frame), ending.signal),
				read: (number) => untilAborted(this.#read(client, id, stay, number), ending.signal),
			}),
			end: (reason) => {
				this.#stays.delete(id);
				signal.removeEventListener("abort", abort);
				ending.abort(reason);
				stay.wake?.();
				ended ??= remove();
				return ended;
			},
		};
		this.#stays.set(id, stay);
		signal.addEventListener("abort", abort);
		enqueued.then(() => (stay.isEnqueued = true), stay.end);
		return stay;
	}

	async #write(
		client: DBOSClient,
		id: string,
		number: number,
		frame: Frame<ToRunner>,
	): Promise<void> {
		// The key makes a send that DBOS repeats after an outage count once.
		await client.send(id, frame, String(number), String(number)).catch((error: unknown) => {
			throw new RunnerLost(this.#database.describe(error));
		});
	}

	async #read(
		client: DBOSClient,
		id: string,
		stay: Watched,
		number: number,
	): Promise<Frame<ToOwner>> {
		for (;;) {
			stay.signal.throwIfAborted();
			const { promise: woken, resolve } = Promise.withResolvers<void>();
			stay.wake = resolve;
			const frame = await client
				.getEvent<Frame<ToOwner>>(id, String(number), NO_WAIT)
				.catch(() => null);
			if (frame) return frame;
			const timer = setTimeout(resolve, POLL_MS);
			await woken;
			clearTimeout(timer);
		}
	}
}
