import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { EarlierResult, JsonObject, ProgramSetup } from "@piw/engine/internal";
import { hashFile, listTaskBranches, type TreeState } from "@piw/workspace/internal";
import type { InPlaceEdits, StageTaskOutput } from "../output/result.ts";
import { hashOf } from "../values/hash.ts";
import { type ExcuseContext, Excuses, type PlanAgain } from "./excuses.ts";
import type { PlaceHost } from "./place.ts";
import { differing } from "./project-files.ts";
import { hashOfTree, parseReads, READS, type Read, SEARCHES } from "./reads.ts";
import { lastOfEach, type Placement, snapshotFor, type Upstream } from "./upstream.ts";

/** Where a task would work if it ran. */
export interface Standpoint {
	placement: Placement;
	upstream: Upstream;
	/** A hash of what this call of `workflow_artifact` gives, if the task's own hash does not cover it. */
	recall?(input: JsonObject): string | undefined;
}

/** The files as a task would find them, with what has been found out about them. */
interface View {
	folder: string;
	isProject: boolean;
	tree(): Promise<TreeState | undefined>;
	known: Map<string, string | Promise<string | undefined>>;
}

/** Says whether these edits, made in this order, explain a change. */
type Excuse = (edits: InPlaceEdits[]) => boolean | Promise<boolean>;

/** A reason, unless the excuse holds. */
type Doubt = { why: string; excuse?: Excuse };

type Host = PlaceHost & Pick<ProgramSetup, "search"> & { context: ExcuseContext };

const ONLY_READ = ["read", ...SEARCHES, "workflow_artifact"];

function nameChange(read: Read & { of: "tree" }, now: TreeState | undefined): string {
	if (!read.hash || !now) return "the project is too large to tell whether its files changed";
	if (read.head !== now.head) return "HEAD has moved, and it may have read any file";
	const [path] = differing(read.files ?? now.files, now.files);
	return `${path ?? "a file"} changed, and it may have read any file`;
}

/** Tells whether what earlier results read is still the same. One serves a whole rerun. */
export class Recheck {
	readonly #host: Host;
	readonly #views = new Map<string, Promise<View>>();
	readonly #excuses: Excuses;
	#branches: Promise<Set<string>> | undefined;

	constructor(host: Host, planAgain: PlanAgain) {
		this.#host = host;
		this.#excuses = new Excuses(host.context, planAgain);
	}

	/** Tells it what a group's tasks are now, so that an edited one excuses nothing. */
	expect(...identity: Parameters<Excuses["expect"]>): void {
		this.#excuses.expect(...identity);
	}

	/** For a plan's `hash`. The result says why an earlier one no longer holds. */
	from(standpoint: () => Standpoint): (earlier: EarlierResult) => Promise<string | undefined> {
		return (earlier) => this.#whyStale(earlier, standpoint());
	}

	/** Whether all that it read is the same, with no edit of the run's own to be excused. */
	async isExact(earlier: EarlierResult, at: Standpoint): Promise<boolean> {
		return (await this.#doubts(earlier, at).next()).done === true;
	}

	async #whyStale(earlier: EarlierResult, at: Standpoint): Promise<string | undefined> {
		if (earlier.unfinished) {
			// What it did with any other tool, or on a loop's branch, stays with the run that was cut short.
			const mayGoOn =
				!parseReads(earlier.artifacts[READS] ?? "").some(({ of }) => of === "tree") &&
				earlier.unfinished.tools.every((name) => ONLY_READ.includes(name)) &&
				(await this.isExact(earlier, at));
			return mayGoOn ? undefined : "it was cut short";
		}
		const { edits: own } = earlier.output as StageTaskOutput;
		// If it is reused, its own edits stand.
		const withOwn = (others: InPlaceEdits[]): InPlaceEdits[] =>
			own && !others.some((other) => isDeepStrictEqual(other, own))
				? [...others, own].sort((a, b) => a.at - b.at)
				: others;
		const open: Doubt[] = [];
		for await (const { why, excuse } of this.#doubts(earlier, at)) {
			if (own && (await excuse?.([own]))) continue;
			if (!(await excuse?.(withOwn(this.#excuses.possible())))) return why;
			open.push({ why, excuse });
		}
		const standing = open.length > 0 ? withOwn(await this.#excuses.standing()) : [];
		for (const { why, excuse } of open) if (!(await excuse?.(standing))) return why;
		return undefined;
	}

	async *#doubts({ output, artifacts }: EarlierResult, at: Standpoint): AsyncGenerator<Doubt> {
		const record = artifacts[READS];
		if (record === undefined) return yield { why: "there is no record of what it read" };
		const { worktree, edits } = output as StageTaskOutput;
		if (worktree?.commit) {
			this.#branches ??= listTaskBranches(this.#host.context.cwd);
			if (!(await this.#branches).has(worktree.branch))
				yield { why: "its branch has been deleted" };
		}
		for (const [path, hash] of Object.entries(edits?.files ?? {})) {
			if (hash === this.#inProject(path)) continue;
			yield { why: `${path} no longer holds its edit`, excuse: this.#isAsLeft(path) };
		}
		const reads = parseReads(record);
		const view = reads.some(({ of }) => of !== "source") ? await this.#viewFrom(at) : undefined;
		for (const read of reads) {
			const doubt = view && read.of !== "source" ? await this.#judge(read, view) : undefined;
			if (doubt) yield doubt;
			if (read.of === "source" && at.recall?.(read.input) !== read.hash) {
				yield { why: `what it read of ${read.input.source} changed` };
			}
		}
	}

	async #judge(read: Exclude<Read, { of: "source" }>, view: View): Promise<Doubt | undefined> {
		if (read.of === "tree") {
			const now = await view.tree();
			if (read.hash && now && read.hash === hashOfTree(now)) return undefined;
			const excuse: Excuse = (edits) =>
				view.isProject &&
				edits.some(({ trees }) => trees?.includes(read.hash ?? "")) &&
				this.#isAllAsLeft(edits);
			return { why: nameChange(read, now), excuse };
		}
		const { hash, ...call } = read;
		const key = JSON.stringify(call);
		const path = resolve(view.folder, read.path);
		if (read.of === "file") {
			if (!view.known.has(key)) view.known.set(key, hashFile(path, read));
			if (view.known.get(key) === hash) return undefined;
			return { why: `${read.path} changed`, excuse: this.#isAsLeft(read.path) };
		}
		const use = { name: read.tool, path, input: read.input };
		if (!view.known.has(key)) view.known.set(key, Promise.resolve(this.#host.search?.(use)));
		if ((await view.known.get(key)) === hash) return undefined;
		const what =
			typeof read.input.pattern === "string" ? ` for ${read.input.pattern.slice(0, 60)}` : "";
		const why = `its ${read.tool}${what} in ${read.path} now gives another result`;
		return { why, excuse: this.#isAllAsLeft };
	}

	#inProject(path: string): string {
		return hashFile(resolve(this.#host.context.cwd, path));
	}

	/** The file is as the run itself left it, so that its change is nobody else's. */
	#isAsLeft(path: string): Excuse {
		return (edits) =>
			edits.findLast(({ files }) => Object.hasOwn(files, path))?.files[path] ===
			this.#inProject(path);
	}

	readonly #isAllAsLeft: Excuse = async (edits) => {
		const left = edits.at(-1)?.trees?.[1];
		const now = left && (await this.#host.files.tree());
		return Boolean(now) && hashOfTree(now as TreeState) === left;
	};

	/** Tasks that start from the same changes share one checkout, which is only looked at. */
	#viewFrom({ placement, upstream }: Standpoint): Promise<View> {
		const { context, files } = this.#host;
		const from = lastOfEach(upstream.changes).map(({ branch }) => branch);
		const snapshot = snapshotFor(upstream);
		const isIsolated = from.length > 0 || (placement.worktree ?? upstream.commit) !== undefined;
		const name = isIsolated ? `check-${hashOf([from, snapshot])}` : `${files.version}`;
		const open = async (): Promise<View> => {
			if (!isIsolated) {
				return { folder: context.cwd, isProject: true, tree: () => files.tree(), known: new Map() };
			}
			const worktree = await this.#host.worktrees().open(name, { from, snapshot });
			await worktree.makeScratch();
			const tree = worktree.snapshotState().then((state) => files.withoutOwn(state));
			await tree;
			return { folder: worktree.cwd, isProject: false, tree: () => tree, known: new Map() };
		};
		const view = this.#views.get(name) ?? open();
		this.#views.set(name, view);
		return view;
	}
}

/** For a resume: the files that finished tasks read in the project, and that have changed since. */
export function changedSince(
	cwd: string,
	tasks: { output?: unknown; artifacts: Record<string, string> }[],
): { paths: string[]; tasks: number } {
	const edited = new Set(
		tasks.flatMap(({ output }) => Object.keys((output as StageTaskOutput).edits?.files ?? {})),
	);
	const paths = new Set<string>();
	let count = 0;
	for (const { artifacts } of tasks) {
		const changed = parseReads(artifacts[READS] ?? "").flatMap((read) =>
			read.of === "file" &&
			!read.apart &&
			!edited.has(read.path) &&
			hashFile(resolve(cwd, read.path), read) !== read.hash
				? read.path
				: [],
		);
		for (const path of changed) paths.add(path);
		if (changed.length > 0) count++;
	}
	return { paths: [...paths], tasks: count };
}
