import {
	addUsage,
	type Budget,
	messageOf,
	NO_USAGE,
	type RunStatus,
	type RunSummary,
	randomIds,
	StoreError,
	shapes,
	type Usage,
	type WorkflowEngine,
} from "@piw/engine/internal";
import type { ResourceRow, ResourceRunRow } from "@piw/store-sqlite/internal";
import * as v from "valibot";
import type { Port } from "../model/context.ts";
import { capWithin, lastMidnight, nextMidnight, type Terms } from "../model/day-budget.ts";
import type { ChildRun, RunRequest } from "../model/define.ts";
import { check, clipped, fingerprintOf, keyReused, name } from "../model/values.ts";
import { addEvent, type Shelf } from "../store/resources.ts";
import { summaryOf, usageOf } from "../store/view.ts";
import type { HostClaim } from "./claim.ts";

/** Neither a run's owner's death nor its lease's end is a commit. */
const RUNNING_POLL_MS = 2_000;

/** A run that stopped for one of these keeps no share of the day's budget. */
const GIVEN_UP = ["budget", "stopped"];

const STATES: Record<RunStatus, ChildRun["state"]> = {
	running: "running",
	paused: "waiting",
	waiting: "waiting",
	blocked: "waiting",
	interrupted: "interrupted",
	completed: "succeeded",
	failed: "failed",
	timed_out: "failed",
	cancelled: "failed",
};

type Driven = { runId: string; done: Promise<unknown> };

/** How workflows are found, loaded and given a worker. The host package supplies it. */
export interface Launcher {
	engine: WorkflowEngine;
	start(
		resource: ResourceRow,
		request: RunRequest,
		run: { runId: string; title: string; budget: Budget },
	): Promise<Driven>;
	resume(resource: ResourceRow, runId: string): Promise<Driven>;
	/** When a run may go on unasked. Undefined if it waits for a person. */
	dueAt(run: RunSummary): number | undefined;
}

interface ChildRunsParts {
	shelf: Shelf;
	claim: HostClaim;
	launcher: Launcher;
	log(text: string): void;
	/** A run that this process drove has stopped. */
	onStopped(): void;
}

/** What the runs of a project's resources need now. */
interface Survey {
	/** Each has news for its resource, or is to be resumed. */
	due: ResourceRunRow[];
	nextAt: number;
}

const requestShape = () =>
	shapes.fields({
		requestKey: name(),
		workflow: shapes.text(),
		input: v.optional(v.unknown()),
		task: v.optional(v.string("must be a string")),
		alone: v.optional(shapes.flag()),
	});

export function nameOf({ controller, key }: ResourceRow): string {
	return `${controller} ${key}`;
}

/**
 * Starts each requested run once, keeps it going, and wakes its resource when it stops. A run's id
 * is stored before the run is, and the store takes no id twice.
 */
export class ChildRuns {
	readonly #parts: ChildRunsParts;
	readonly #driven = new Set<string>();
	/** Of waiting runs, where it never changes and is slow to read. */
	readonly #defaultsAt = new Map<string, number | undefined>();
	/** One resource's starts and resumes take turns, so that each counts those before it. */
	readonly #turns = new Map<string, Promise<unknown>>();

	constructor(parts: ChildRunsParts) {
		this.#parts = parts;
	}

	/** `holdUntil` hears when a run that the day's budget holds back is worth asking for again. */
	async ensure(
		resource: ResourceRow,
		request: RunRequest,
		pass: { check(): void; holdUntil(timeMs: number): void },
	): Promise<ChildRun> {
		check(requestShape(), request, "workflows.ensure");
		const { shelf } = this.#parts;
		const { uid } = resource;
		const { requestKey: key, workflow, input, task } = request;
		const fingerprint = fingerprintOf([workflow, input, task]);
		return this.#inTurn(uid, async () => {
			pass.check();
			const row = shelf.store.controllers.runs.get({ uid, key });
			if (row && row.fingerprint !== fingerprint) throw keyReused("requestKey", key, "input");
			if (row && (row.pruned || this.#summary(row))) {
				await this.#resumeIfDue(resource, row);
				return this.#describe(uid, key);
			}
			const pending = (error: string): ChildRun => ({ state: "pending", attempt: 0, error });
			const other = request.alone && this.#underWay().find((each) => each.uid === uid);
			if (other) return pending(`Run ${other.runId} is still under way.`);
			const terms: Terms = JSON.parse(resource.terms);
			const budget = this.#capFor(uid, terms);
			if (budget) return this.#start(resource, request, { fingerprint, budget, earlier: row });
			pass.holdUntil(nextMidnight(terms.timeZone, shelf.clock.now()));
			return pending("The day's budget is spent, or is kept for runs that have not ended.");
		});
	}

	publishUpdate(uid: string, ...[key, update]: Parameters<Port["publishUpdate"]>) {
		const { shelf, launcher } = this.#parts;
		const { engine } = launcher;
		const row = shelf.store.controllers.runs.get({ uid, key });
		if (!row) throw new Error(`This resource has no run with the requestKey "${key}".`);
		const { tasks } = engine.runs.view(row.runId);
		const task = tasks.findLast(({ status, structural }) => status === "running" && !structural);
		return engine.publishUpdate(row.runId, task?.attemptId ?? "", update);
	}

	survey(): Survey {
		const { store, scope, clock } = this.#parts.shelf;
		const now = clock.now();
		const survey: Survey = { due: [], nextAt: Number.POSITIVE_INFINITY };
		for (const row of store.controllers.openRuns(scope)) {
			const run = this.#summary(row);
			const dueAt = this.#dueAt(row, run) ?? Number.POSITIVE_INFINITY;
			if (dueAt <= now || (run?.status ?? row.pruned) !== row.seen) survey.due.push(row);
			else survey.nextAt = Math.min(survey.nextAt, dueAt);
			if (run?.status !== "running" || this.#driven.has(row.runId)) continue;
			survey.nextAt = Math.min(survey.nextAt, now + RUNNING_POLL_MS);
		}
		return survey;
	}

	/** Resumes a run that may go on, and tells its resource of any change. */
	tend({ uid, key }: ResourceRunRow): Promise<void> {
		const { shelf, claim, log } = this.#parts;
		const tables = shelf.store.controllers;
		return this.#inTurn(uid, async () => {
			const [resource, before] = [tables.resources.get({ uid }), tables.runs.get({ uid, key })];
			if (!resource || !before) return;
			await this.#resumeIfDue(resource, before);
			const row = tables.runs.get({ uid, key });
			const run = row && this.#summary(row);
			const seen = run?.status ?? row?.pruned;
			if (!row || !seen || seen === row.seen) return;
			const why = row.refusal ?? run?.reason?.message;
			const news = why && seen !== "running" ? `${seen}. ${why}` : `${seen}.`;
			await claim.write(() => {
				if (!tables.resources.get({ uid })) return;
				tables.runs.update({ uid, key }, { seen, ...(seen === "running" && { refusal: null }) });
				tables.wake(uid, Math.floor(shelf.clock.now()));
				addEvent(shelf, uid, `run_${seen}`, why ? `${row.runId}: ${why}` : row.runId);
			});
			log(`${nameOf(resource)}: ${row.runId} ${news}`);
		});
	}

	/** Lets go of the runs that it drives, for the next host to resume. */
	async park(): Promise<void> {
		await Promise.allSettled(this.#turns.values());
		const { engine } = this.#parts.launcher;
		await Promise.allSettled([...this.#driven].map((runId) => engine.park(runId)));
	}

	#inTurn<T>(uid: string, work: () => Promise<T>): Promise<T> {
		const turn: Promise<T> = Promise.allSettled([this.#turns.get(uid)])
			.then(work)
			.finally(() => this.#turns.get(uid) === turn && this.#turns.delete(uid));
		this.#turns.set(uid, turn);
		return turn;
	}

	#summary(row: ResourceRunRow): RunSummary | undefined {
		return summaryOf(this.#parts.shelf, this.#parts.launcher.engine.runs, row);
	}

	#dueAt(row: ResourceRunRow, run: RunSummary | undefined): number | undefined {
		if (!run || row.refusal !== null) return undefined;
		const { launcher } = this.#parts;
		if (run.status !== "waiting") return launcher.dueAt(run);
		if (!this.#defaultsAt.has(run.runId)) this.#defaultsAt.set(run.runId, launcher.dueAt(run));
		return this.#defaultsAt.get(run.runId);
	}

	/** The runs that are running, or that will go on with nobody's help. */
	#underWay(): ResourceRunRow[] {
		const { store, scope } = this.#parts.shelf;
		return store.controllers.openRuns(scope).filter((row) => {
			const run = this.#summary(row);
			return run?.status === "running" || this.#dueAt(row, run) !== undefined;
		});
	}

	#capFor(uid: string, terms: Terms): Budget | undefined {
		const { store, clock } = this.#parts.shelf;
		const since = lastMidnight(terms.timeZone, clock.now());
		const usedBy = (row: ResourceRunRow): Usage => usageOf(row, this.#summary(row));
		// An answer, or a new key, sets a run going again under the cap that it has.
		const unspent = store.controllers
			.unendedSince(uid, since)
			.filter((row) => !GIVEN_UP.includes(this.#summary(row)?.reason?.code ?? ""))
			.map((row) => {
				const { tokens, costUsd } = usedBy(row);
				return {
					tokens: Math.max(0, (row.capTokens ?? 0) - tokens),
					costUsd: Math.max(0, (row.capUsd ?? 0) - costUsd),
				};
			});
		const [newest] = store.controllers.runsOf(uid, 1);
		return capWithin(terms, {
			spent: store.controllers.spentSince(uid, since),
			...(unspent.length > 0 && { reserved: unspent.reduce(addUsage) }),
			last: newest && newest.createdAt >= since ? usedBy(newest) : NO_USAGE,
		});
	}

	async #start(
		resource: ResourceRow,
		request: RunRequest,
		{
			fingerprint,
			budget,
			earlier,
		}: { fingerprint: string; budget: Budget; earlier?: ResourceRunRow },
	): Promise<ChildRun> {
		const { shelf, claim, launcher, log } = this.#parts;
		const { uid } = resource;
		const key = request.requestKey;
		const createdAt = Math.floor(shelf.clock.now());
		const runId = earlier?.runId ?? randomIds.runId(createdAt);
		await claim.write(({ resources, runs }) => {
			if (!resources.get({ uid })) throw new Error(`${nameOf(resource)} has been deleted.`);
			runs.delete({ uid, key });
			runs.insert({
				...{ uid, key, fingerprint, runId, createdAt },
				...{ capUsd: budget.usd ?? null, capTokens: budget.tokens ?? null },
				...{ seen: "running", refusal: null, pruned: null, tokens: 0, costUsd: 0 },
			});
		});
		try {
			const title = `${nameOf(resource)}: ${key}`;
			this.#follow(await launcher.start(resource, request, { runId, title, budget }));
			log(`${nameOf(resource)}: started ${runId}.`);
		} catch (error) {
			if (error instanceof StoreError) throw error;
			// An owner that was replaced while it started the run may have stored it after all.
			if (shelf.store.read.run(runId)) return this.#describe(uid, key);
			await claim.write(({ runs }) => runs.delete({ uid, key }));
			return { state: "failed", attempt: 0, error: clipped(messageOf(error)) };
		}
		return this.#describe(uid, key);
	}

	async #resumeIfDue(resource: ResourceRow, row: ResourceRunRow): Promise<void> {
		const { shelf, claim, launcher, log } = this.#parts;
		const isDue = (): boolean =>
			(this.#dueAt(row, this.#summary(row)) ?? Number.POSITIVE_INFINITY) <= shelf.clock.now();
		if (!isDue()) return;
		await claim.write(() => {});
		try {
			this.#follow(await launcher.resume(resource, row.runId));
			log(`${nameOf(resource)}: resumed ${row.runId}.`);
		} catch (error) {
			// Someone else has taken it, or stopped it.
			if (!isDue() || Object(error).code === "claimed") return;
			if (error instanceof StoreError) throw error;
			const refusal = clipped(messageOf(error));
			await claim.write(({ runs }) => runs.update({ runId: row.runId }, { refusal, seen: "" }));
		}
	}

	#follow({ runId, done }: Driven): void {
		this.#driven.add(runId);
		void Promise.allSettled([done]).then(() => {
			this.#driven.delete(runId);
			this.#parts.onStopped();
		});
	}

	#describe(uid: string, key: string): ChildRun {
		const { store } = this.#parts.shelf;
		const row = store.controllers.runs.get({ uid, key });
		if (!row) throw new Error("The resource has been deleted.");
		const { runId } = row;
		const run = this.#summary(row);
		if (!run) {
			if (row.pruned === "completed") return { runId, state: "succeeded", attempt: 1 };
			return { runId, state: "failed", attempt: 1, error: "It was pruned before it completed." };
		}
		const error = run.reason && (row.refusal ?? run.reason.message);
		const attempt = store.read.run(runId)?.fence ?? 1;
		return { runId, state: STATES[run.status], attempt, ...(error && { error }) };
	}
}
