import { AsyncLocalStorage } from "node:async_hooks";
import { mkdir, readdir, realpath } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { OpenRunnerTools } from "@piw/engine/internal";
import { removeAll } from "@piw/workspace/internal";
import { Replicas } from "@piw/workspace/mirrors";
import { type Database, RunnersError } from "../link/database.ts";
import { dbosOf, receiversOf, removeWorkflows, sharedSettings } from "../link/libraries.ts";
import { Presence, repeat } from "../link/presence.ts";
import {
	APPLICATION,
	type Card,
	type Frame,
	Line,
	type Order,
	ownerOf,
	POLL_MS,
	PROTOCOL,
	queueFor,
	type ToOwner,
	type ToRunner,
	WORKFLOW,
} from "../link/protocol.ts";
import { untilAborted } from "../link/waiting.ts";
import { whileAlone } from "./schema.ts";
import { serve } from "./serve.ts";

const POOL_SIZE = 6;
const QUEUE_POLL_MS = 200;
const WATCH_MS = 500;
const SWEEP_MS = 5_000;
const RECEIVE_SECONDS = 60;
const NO_PAYLOADS = { loadInput: false, loadOutput: false };

interface RunnerOptions extends Pick<Card, "name" | "slots" | "labels" | "isUnconfined"> {
	database: Database;
	/** Runners keep their checkouts here, each in a folder of its own. */
	directory: string;
	openTools: OpenRunnerTools;
	/** It then takes no more tasks, and ends when those that it has are done. */
	drain: AbortSignal;
	/** The text may come from an owner. */
	log(text: string): void;
}

function isAlive(pid: number): boolean {
	try {
		return pid !== process.pid && process.kill(pid, 0);
	} catch (error) {
		return Object(error).code === "EPERM";
	}
}

/** Makes this runner's folder, and removes those of the machine's runners that were killed. */
async function makeFolder(directory: string): Promise<string> {
	const prefix = `${hostname()}@`;
	await mkdir(directory, { recursive: true, mode: 0o700 });
	for (const name of await readdir(directory)) {
		if (name.startsWith(prefix) && !isAlive(Number(name.slice(prefix.length))))
			await removeAll(join(directory, name)).catch(() => {});
	}
	const folder = join(await realpath(directory), prefix + process.pid);
	await mkdir(folder);
	return folder;
}

/** The tasks that one runner has. DBOS is one to a process, and so is this. */
class Runner {
	readonly visits = new Map<string, { label?: string; ending: AbortController }>();
	readonly presence: Presence;
	/** Until it is in the list, an owner would take it for dead. */
	isListed = false;
	readonly #options: RunnerOptions;
	readonly #replicas: Replicas;
	/** Claimed in the database at the last sweep, and not running here. */
	#stranded: string[] = [];

	constructor(options: RunnerOptions, folder: string) {
		const { database, log, slots } = options;
		this.#options = options;
		this.#replicas = new Replicas(folder, slots);
		this.presence = new Presence(database, {
			onNotice: (id) => this.visits.get(id)?.ending.abort(),
			onOutage: (why) =>
				this.isListed && log(why ? `Waiting for PostgreSQL at ${why}` : "PostgreSQL is back."),
		});
	}

	/** What DBOS may have running from one of the queues. They share the slots. */
	limitFor(label: string | undefined): number {
		const { slots, drain } = this.#options;
		if (!this.isListed || drain.aborted) return 0;
		const own = [...this.visits.values()].filter((visit) => visit.label === label).length;
		// Half of what is free at a time, so that a burst of tasks spreads over the runners.
		return own + Math.ceil((slots - this.visits.size) / 2);
	}

	#lineFor(id: string, ending: AbortController): Line<ToOwner, ToRunner> {
		const { signal } = ending;
		// After a gap in the numbers, nothing more could be said.
		const whole = <T>(call: Promise<T>): Promise<T> => {
			call.catch((error: unknown) => ending.abort(error));
			return untilAborted(call, signal);
		};
		const { DBOS } = dbosOf(this.#options.database);
		// A command's output arrives outside the workflow's context.
		const inWorkflow = AsyncLocalStorage.snapshot();
		const waiting = { timeoutSeconds: RECEIVE_SECONDS, pollingIntervalMs: POLL_MS };
		return new Line({
			write: async (number, frame) => {
				signal.throwIfAborted();
				await whole(inWorkflow(() => DBOS.setEvent(String(number), frame)));
				void this.presence.tell(ownerOf(id), id);
			},
			async read(number) {
				for (;;) {
					signal.throwIfAborted();
					const frame = await whole(DBOS.recv<Frame<ToRunner>>(String(number), waiting));
					if (frame) return frame;
				}
			},
		});
	}

	/** The body of the DBOS workflow. If it throws, the owner takes the task elsewhere. */
	async visit(order: Order): Promise<void> {
		const { database, name, isUnconfined, log, openTools } = this.#options;
		const { DBOS } = dbosOf(database);
		const id = DBOS.workflowID as string;
		const ending = new AbortController();
		const { signal } = ending;
		const line = this.#lineFor(id, ending);
		const what = order.title;
		this.visits.set(id, { label: order.label, ending });
		try {
			// DBOS runs a workflow again if someone resumes it. No command may ever run twice.
			const mark = crypto.randomUUID();
			if ((await DBOS.runStep(async () => mark, { name: "begin" })) !== mark) throw new Error();
			await line.send({ type: "claimed", name, isUnconfined });
			log(`Took ${what}.`);
			await serve({ order, line, signal, replicas: this.#replicas, openTools }).then(
				() => log(`Finished ${what}.`),
				async (error: unknown) => {
					const message = database.describe(error);
					await line.send({ type: "failed", message }).catch((cause: unknown) => {
						log(`Gave up ${what}, which its owner has stopped, moved or left.`);
						throw cause;
					});
					log(`Failed ${what}: ${message}`);
				},
			);
		} finally {
			this.visits.delete(id);
		}
	}

	async #claimed(): Promise<string[]> {
		const { DBOS } = dbosOf(this.#options.database);
		const executorId = String(this.presence.id);
		const found = await DBOS.listWorkflows({ executorId, status: "PENDING", ...NO_PAYLOADS });
		return found.map(({ workflowID }) => workflowID);
	}

	/** Ends the tasks that are no longer wanted. */
	async watch(): Promise<void> {
		const visits = [...this.visits];
		const claimed = visits.length > 0 ? await this.#claimed() : [];
		for (const [id, { ending }] of visits)
			if (!claimed.includes(id) || this.presence.isGone(ownerOf(id))) ending.abort();
	}

	/** Removes what dead owners and runners have left in the database. */
	async sweep(): Promise<void> {
		const { DBOS } = dbosOf(this.#options.database);
		const { presence } = this;
		await this.#replicas.tidy();
		// An outage can swallow the answer to a claim. The owner enqueues a deleted task again.
		const unknown = (await this.#claimed()).filter((id) => !this.visits.has(id));
		const stranded = unknown.filter((id) => this.#stranded.includes(id));
		this.#stranded = unknown;
		const all = await DBOS.listWorkflows({ workflowName: WORKFLOW, ...NO_PAYLOADS });
		const left = all
			.map(({ workflowID }) => workflowID)
			.filter((id) => presence.isGone(ownerOf(id)));
		if (left.length + stranded.length > 0) await removeWorkflows(DBOS, [...left, ...stranded]);
		const ids = (await presence.query<{ id: number }>("SELECT id FROM piw.runners")).map(
			({ id }) => id,
		);
		const gone = ids.filter((id) => presence.isGone(id));
		if (gone.length > 0) await presence.query("DELETE FROM piw.runners WHERE id = ANY($1)", [gone]);
		// Another runner may have taken this one for dead.
		if (!ids.includes(presence.id)) await this.announce();
	}

	async announce(): Promise<void> {
		const { name, slots, labels, isUnconfined, drain } = this.#options;
		const card: Card = {
			name,
			slots,
			labels,
			isUnconfined,
			protocol: PROTOCOL,
			isDraining: drain.aborted,
		};
		await this.presence.query(
			"INSERT INTO piw.runners VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET card = $2",
			[this.presence.id, card],
		);
	}
}

async function launch(runner: Runner, { database, labels }: RunnerOptions): Promise<void> {
	const { DBOS } = dbosOf(database);
	DBOS.registerWorkflow((order: Order) => runner.visit(order), { name: WORKFLOW });
	for (const label of [undefined, ...labels]) {
		// A queue that DBOS keeps in the database would have one limit for all runners. DBOS does not
		// promise to keep this call, which is why its version must be exact.
		const queue = receiversOf(database).registerInternalQueue(queueFor(label), {
			minPollingIntervalMs: QUEUE_POLL_MS,
		});
		Object.defineProperty(queue, "workerConcurrency", { get: () => runner.limitFor(label) });
	}
	DBOS.setConfig({
		...sharedSettings(database),
		name: APPLICATION,
		applicationVersion: PROTOCOL,
		// New at each start, so DBOS recovers nothing: a dead runner's tasks are their owners' to move.
		executorID: String(runner.presence.id),
		systemDatabasePoolSize: POOL_SIZE,
		maxConcurrentQueueDispatches: 1,
		// Owners are told by `Presence`, each on a channel of its own.
		notificationCoalesceMs: 5_000,
	});
	await whileAlone(database, runner.presence, async () => {
		await DBOS.launch();
		await runner.presence.query(
			"CREATE TABLE IF NOT EXISTS piw.runners (id integer PRIMARY KEY, card jsonb NOT NULL)",
		);
	});
	await runner.announce();
	runner.isListed = true;
}

/** Call `forgetPassword` first. Resolves once the runner takes tasks. `done` resolves when it has drained. */
export async function startRunner(options: RunnerOptions): Promise<{ done: Promise<void> }> {
	const { database, drain, log } = options;
	const folder = await makeFolder(options.directory);
	const runner = new Runner(options, folder);
	const stopping = new AbortController();
	async function stop(): Promise<void> {
		stopping.abort();
		const { presence } = runner;
		await presence.query("DELETE FROM piw.runners WHERE id = $1", [presence.id]).catch(() => {});
		presence.leave();
		await removeAll(folder);
		const shutdown = dbosOf(database)
			.DBOS.shutdown({ deregister: true })
			.catch(() => {});
		await Promise.race([shutdown, sleep(POLL_MS, undefined, { ref: false })]);
	}
	await launch(runner, options).catch(async (error: unknown) => {
		await stop();
		throw new RunnersError(`PostgreSQL at ${database.shown}: ${database.describe(error)}`);
	});
	void repeat(WATCH_MS, stopping.signal, () => runner.watch());
	void repeat(SWEEP_MS, stopping.signal, () => runner.sweep());

	async function drained(): Promise<void> {
		await untilAborted(new Promise(() => {}), drain).catch(() => {});
		log(`Draining: it takes no more tasks, and has ${runner.visits.size} to finish.`);
		await runner.announce().catch(() => {});
		do await sleep(QUEUE_POLL_MS);
		while (runner.visits.size > 0);
		await stop();
	}
	return { done: drained() };
}
