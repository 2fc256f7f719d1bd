import type { RunIdentity, RunRow, Store, TaskRow } from "@piw/store-sqlite/internal";
import type { EarlierTask } from "../model/plan.ts";
import { isNestedIn } from "../model/task.ts";
import { type RunSetup, readSetup } from "./documents.ts";
import { type Draft, readDraft } from "./drafts.ts";
import { ownRequests } from "./standing.ts";

type Choices = Pick<RunSetup, "force" | "keep"> & { cwd?: string };

function isAmong(groups: readonly string[], group: string): boolean {
	return groups.some((id) => `${group}.`.startsWith(`${id}.`));
}

/** Whether a task is one of those named, or in a group that is named or lies inside one. */
export function isForced(
	force: readonly string[],
	{ key, group }: { key: string; group: string },
): boolean {
	return isAmong(force, group) || force.includes(key);
}

/** A pilot's nested run was limited too. Its own tasks serve a rerun, but not its result. */
function cutShortIn({ read }: Store, { runId, itemLimit }: RunRow): (key: string) => boolean {
	const nested = itemLimit ? read.nestedRuns(runId) : [];
	return (key) => nested.some(({ nestedKey }) => isNestedIn(nestedKey, key));
}

interface Entry {
	run: number;
	task: TaskRow;
}

/** A result that a rerun may take over. `output` is JSON text. */
export interface Candidate {
	output: string;
	artifactChunks: string[];
	/** False if another task has taken it meanwhile. */
	take(): boolean;
	/** It has no result yet, and this is how far it got. */
	draft?: Draft;
}

/** The results that a rerun may take over: its parent's and, failing that, those before it. */
export class EarlierResults {
	readonly #store: Store;
	readonly #keep: readonly string[] | "all";
	/** A conversation names its files by their paths, so it goes on only in the same folder. */
	readonly #cwd: string | undefined;
	/** Newest first, each with the groups whose results in it are out of date. */
	readonly #runs: { row: RunRow; stale: readonly string[] }[];
	readonly #byKey = new Map<string, Entry[]>();
	readonly #byHash = new Map<string, Entry[]>();
	readonly #taken = new Set<string>();
	/** The tasks that were named to be done again, which no equal task's result may stand in for. */
	readonly #named = new Set<string>();

	/** Undefined for a run that may reuse nothing of other runs. */
	static of(
		store: Store,
		{ relation, parentRunId, dryRun }: RunIdentity,
		{ force = [], keep = [], cwd }: Choices,
	): EarlierResults | undefined {
		if (relation !== "rerun" || !parentRunId || dryRun) return undefined;
		const runs: { row: RunRow; stale: readonly string[] }[] = [];
		// A stage was forced because its results were stale, so none from before that comes back.
		let stale = force;
		for (let row = store.read.run(parentRunId); row; ) {
			if (!row.dryRun) runs.push({ row, stale });
			stale = [...stale, ...(readSetup(store, row.id).force ?? [])];
			row = row.relation === "rerun" ? store.read.run(row.parentRunId ?? "") : undefined;
		}
		return new EarlierResults(store, runs, keep, cwd);
	}

	private constructor(
		store: Store,
		runs: { row: RunRow; stale: readonly string[] }[],
		keep: readonly string[] | "all",
		cwd?: string,
	) {
		this.#cwd = cwd;
		this.#store = store;
		this.#runs = runs;
		this.#keep = keep;
		const file = (map: Map<string, Entry[]>, name: string, entry: Entry): void => {
			if (!map.get(name)?.push(entry)) map.set(name, [entry]);
		};
		// A result from before a task was corrected must not come back in place of the later one.
		const corrected = new Set<string | undefined>();
		// An item may have had another key in an older run.
		const outdated = new Set<string>();
		for (const { row, stale } of runs) {
			const isCutShort = cutShortIn(store, row);
			const tasks = store.read.tasks(row.id, { values: false });
			for (const task of tasks) {
				if (isForced(stale, task) || isCutShort(task.key)) continue;
				if (outdated.has(`${task.group} ${task.inputHash}`)) continue;
				if (corrected.has(task.key)) continue;
				file(this.#byKey, task.key, { run: row.id, task });
				file(this.#byHash, `${task.group} ${task.inputHash}`, { run: row.id, task });
			}
			for (const { key, group, inputHash } of tasks) {
				if (!inputHash || !stale.includes(key)) continue;
				outdated.add(`${group} ${inputHash}`);
				this.#named.add(`${key} ${inputHash}`);
			}
			for (const { action, task } of ownRequests(store, row.id))
				if (action !== "skip") corrected.add(task);
		}
	}

	/** For the run that this task nests under `key`: the runs that were nested there before. */
	within(task: { key: string; group: string }, key: string): EarlierResults {
		const runs = this.#runs.flatMap(({ row, stale }) => {
			const child = isForced(stale, task) ? undefined : this.#store.read.nestedRun(row.runId, key);
			return child ? { row: child, stale: [] } : [];
		});
		return new EarlierResults(this.#store, runs, this.isKept(task.group) ? "all" : [], this.#cwd);
	}

	/** The same results, with none of them taken. */
	afresh(): EarlierResults {
		return new EarlierResults(this.#store, this.#runs, this.#keep);
	}

	/** Whether the group's results are taken without a look at what they read. */
	isKept(group: string): boolean {
		return this.#keep === "all" || isAmong(this.#keep, group);
	}

	latest(key: string): TaskRow | undefined {
		return this.#byKey.get(key)?.[0]?.task;
	}

	/** The completed tasks of the newest run. */
	tasks(): EarlierTask[] {
		const [newest] = this.#runs;
		const rows = newest ? this.#store.read.tasks(newest.row.id, { values: true }) : [];
		return rows.flatMap(({ key, group, status, inputHash, output }) =>
			status === "completed" &&
			inputHash &&
			output &&
			!isForced(newest?.stale ?? [], { key, group })
				? { key, group, inputHash, output: JSON.parse(output) }
				: [],
		);
	}

	/**
	 * Newest first. With `anyKey`, also those of the group's other keys. Each of those serves once, so
	 * that a further equal item is further work. Last comes the task's own unfinished work.
	 */
	*find(
		{ key, group }: { key: string; group: string },
		inputHash: string,
		anyKey: boolean,
	): Generator<Candidate> {
		const { read } = this.#store;
		for (const { run, task } of this.#equalTo({ key, group }, inputHash, anyKey)) {
			const name = `${task.key} ${inputHash}`;
			const output = !this.#taken.has(name) && read.task(run, task.number)?.output;
			if (!output) continue;
			const take = (): boolean =>
				!anyKey || (!this.#taken.has(name) && Boolean(this.#taken.add(name)));
			yield { output, artifactChunks: read.artifactChunks(run, task.number), take };
		}
		const last = this.#byKey.get(key)?.find(({ task }) => task.attempts > 0 || task.thread);
		const draft = last && this.#cwd && readDraft(this.#store, last.run, last.task, inputHash);
		if (!draft || readSetup(this.#store, last.run).cwd !== this.#cwd) return;
		const artifactChunks = read.artifactChunks(last.run, last.task.number);
		yield { output: "{}", artifactChunks, take: () => true, draft };
	}

	*#equalTo(
		{ key, group }: { key: string; group: string },
		inputHash: string,
		anyKey: boolean,
	): Generator<Entry> {
		yield* this.#byKey.get(key)?.filter(({ task }) => task.inputHash === inputHash) ?? [];
		if (!anyKey || this.#named.has(`${key} ${inputHash}`)) return;
		const equal = this.#byHash.get(`${group} ${inputHash}`) ?? [];
		yield* equal.filter(({ run, task }) => run === equal[0]?.run && task.key !== key);
	}
}
