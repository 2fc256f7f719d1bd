import { resolve } from "node:path";
import type { EarlierResult, JsonObject, ProgramSetup, Task } from "@piw/engine/internal";
import { hashFile, listTaskBranches, type TreeState } from "@piw/workspace/internal";
import type { InPlaceEdits, StageTaskOutput } from "../output/result.ts";
import { hashOf } from "../values/hash.ts";
import type { PlaceHost } from "./place.ts";
import { differing } from "./project-files.ts";
import { hashOfTree, parseReads, READS, type Read } from "./reads.ts";
import { lastOfEach, type Placement, type Upstream } from "./upstream.ts";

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

type Writer = InPlaceEdits & { key: string };

function nameChange(read: Read & { of: "tree" }, now: TreeState | undefined): string {
	if (!read.hash || !now) return "the project is too large to tell whether its files changed";
	if (read.head !== now.head) return "HEAD has moved, and it may have read any file";
	const [path] = differing(read.files ?? now.files, now.files);
	return `${path ?? "a file"} changed, and it may have read any file`;
}

/** Tells whether what earlier results read is still the same. One serves a whole rerun. */
export class Recheck {
	readonly #host: PlaceHost & Pick<ProgramSetup, "search">;
	readonly #views = new Map<string, Promise<View>>();
	/** The start of each group's hashes, by which an edited stage is known before it is reached. */
	readonly #identities = new Map<string, string>();
	#writers: Writer[] | undefined;
	#branches: Promise<Set<string>> | undefined;

	constructor(host: PlaceHost & Pick<ProgramSetup, "search">) {
		this.#host = host;
	}

	expect(group: string, [definition, model]: readonly [string, string, ...unknown[]]): void {
		this.#identities.set(group, `${definition}.${model}.`);
	}

	/** For a plan's `hash`. The result says why an earlier one no longer holds. */
	from(standpoint: () => Standpoint): (earlier: EarlierResult) => Promise<string | undefined> {
		return (earlier) => this.#whyStale(earlier, standpoint());
	}

	async #whyStale(
		{ output, artifacts }: EarlierResult,
		at: Standpoint,
	): Promise<string | undefined> {
		const record = artifacts[READS];
		if (record === undefined) return "there is no record of what it read";
		const { worktree, edits } = output as StageTaskOutput;
		if (worktree?.commit) {
			this.#branches ??= listTaskBranches(this.#host.context.cwd);
			if (!(await this.#branches).has(worktree.branch)) return "its branch has been deleted";
		}
		const undone = Object.keys(edits?.files ?? {}).find(
			(path) => edits?.files[path] !== this.#inProject(path) && !this.#isAsLeft(path),
		);
		if (undone) return `${undone} no longer holds its edit`;
		const reads = parseReads(record);
		const view = reads.some(({ of }) => of !== "source") ? await this.#viewFrom(at) : undefined;
		for (const read of reads) {
			const why = view && read.of !== "source" ? await this.#judge(read, view) : undefined;
			if (why) return why;
			if (read.of === "source" && at.recall?.(read.input) !== read.hash) {
				return `what it read of ${read.input.source} changed`;
			}
		}
		return undefined;
	}

	async #judge(read: Exclude<Read, { of: "source" }>, view: View): Promise<string | undefined> {
		if (read.of === "tree") {
			const now = await view.tree();
			if (read.hash && now && read.hash === hashOfTree(now)) return undefined;
			const wasPassed = this.#earlierWriters().some(({ trees }) =>
				trees?.includes(read.hash ?? ""),
			);
			return view.isProject && wasPassed && (await this.#isAllAsLeft())
				? undefined
				: nameChange(read, now);
		}
		const { hash, ...call } = read;
		const key = JSON.stringify(call);
		const path = resolve(view.folder, read.path);
		if (read.of === "file") {
			if (!view.known.has(key)) view.known.set(key, hashFile(path, read));
			if (view.known.get(key) === hash || this.#isAsLeft(read.path)) return undefined;
			return `${read.path} changed`;
		}
		const use = { name: read.tool, path, input: read.input };
		if (!view.known.has(key)) view.known.set(key, Promise.resolve(this.#host.search?.(use)));
		if ((await view.known.get(key)) === hash || (await this.#isAllAsLeft())) return undefined;
		const what =
			typeof read.input.pattern === "string" ? ` for ${read.input.pattern.slice(0, 60)}` : "";
		return `its ${read.tool}${what} in ${read.path} now gives another result`;
	}

	#inProject(path: string): string {
		return hashFile(resolve(this.#host.context.cwd, path));
	}

	/** The tasks that edited the project itself in the run before, in order, less those that run again. */
	#earlierWriters(): Writer[] {
		const { context } = this.#host;
		this.#writers ??= context
			.earlierTasks()
			.flatMap(({ key, group, inputHash, output }) => {
				const { edits } = output as StageTaskOutput;
				const isSame = inputHash.startsWith(this.#identities.get(group) ?? "");
				return edits && isSame ? { ...edits, key } : [];
			})
			.sort((a, b) => a.at - b.at);
		const hasRun = (task: Task | undefined): boolean => Boolean(task?.attempts);
		return this.#writers.filter(({ key }) => !hasRun(context.task(key)));
	}

	/** Whether the file is as the run itself left it, so that its change is nobody else's. */
	#isAsLeft(path: string): boolean {
		const last = this.#earlierWriters().findLast(({ files }) => Object.hasOwn(files, path));
		return last !== undefined && last.files[path] === this.#inProject(path);
	}

	async #isAllAsLeft(): Promise<boolean> {
		const left = this.#earlierWriters().at(-1)?.trees?.[1];
		const now = left && (await this.#host.files.tree());
		return Boolean(now) && hashOfTree(now as TreeState) === left;
	}

	/** Tasks that start from the same changes share one checkout, which is only looked at. */
	#viewFrom({ placement, upstream }: Standpoint): Promise<View> {
		const { context, files } = this.#host;
		const from = lastOfEach(upstream.changes).map(({ branch }) => branch);
		const isIsolated = from.length > 0 || placement.worktree !== undefined;
		const name = isIsolated ? `check-${hashOf([from, upstream.inPlace])}` : `${files.version}`;
		const open = async (): Promise<View> => {
			if (!isIsolated) {
				return { folder: context.cwd, isProject: true, tree: () => files.tree(), known: new Map() };
			}
			const snapshot = upstream.inPlace.length > 0 ? hashOf(upstream.inPlace) : undefined;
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
