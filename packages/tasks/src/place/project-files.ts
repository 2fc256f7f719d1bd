import { resolve } from "node:path";
import type { PlanContext, ProgramSetup } from "@piw/engine/internal";
import { hashFile, isInside, type TreeState } from "@piw/workspace/internal";
import type { InPlaceEdits } from "../output/result.ts";
import { ProjectLooks } from "./project-looks.ts";
import { hashOfTree } from "./reads.ts";

/** piw's own files, whose changes a task's hash already covers or that are no input at all. */
const OURS = [".pi/workflows", ".pi/agents", ".pi/piw-project"];
const MAX_LISTED_EDITS = 10_000;

export function differing(one: TreeState["files"], other: TreeState["files"]): string[] {
	const paths = new Set([...Object.keys(one), ...Object.keys(other)]);
	return [...paths].filter((path) => one[path] !== other[path]).sort();
}

/** The user's own files, as one run sees them. */
export class ProjectFiles {
	/** Rises whenever a task may have edited them. */
	version = 0;
	readonly #context: Pick<PlanContext, "cwd" | "clock">;
	readonly #excluded: string[];
	readonly #looks: ProjectLooks;
	readonly #seen = new WeakMap<TreeState, TreeState>();

	/** `own` are the workflow's files and folders, since editing them is what a rerun is for. */
	constructor(
		context: Pick<PlanContext, "cwd" | "clock">,
		own: string[],
		root?: ProgramSetup["root"],
	) {
		this.#context = context;
		this.#excluded = [...own, ...OURS]
			.map((path) => resolve(context.cwd, path))
			.filter((path) => !isInside(path, context.cwd));
		this.#looks = root?.share(ProjectLooks) ?? new ProjectLooks();
	}

	withoutOwn(state: TreeState | undefined): TreeState | undefined {
		const isTheirs = ([path]: [string, string]): boolean =>
			!this.#excluded.some((own) => isInside(own, resolve(this.#context.cwd, path)));
		if (state && !this.#seen.has(state)) {
			const files = Object.fromEntries(Object.entries(state.files).filter(isTheirs));
			this.#seen.set(state, { ...state, files });
		}
		return state && this.#seen.get(state);
	}

	/** As they were at the last look. */
	async tree(): Promise<TreeState | undefined> {
		return this.withoutOwn(await this.#looks.latest(this.#context.cwd));
	}

	/** As they are now. */
	async look(): Promise<TreeState | undefined> {
		return this.withoutOwn(await this.#looks.now(this.#context.cwd));
	}

	/** As a task finds them that may change them. Call `leave` when its work is over. */
	async enter(): Promise<TreeState | undefined> {
		return this.withoutOwn(await this.#looks.begin(this.#context.cwd));
	}

	leave(): void {
		this.#looks.end();
	}

	/**
	 * What a task has done to them since `before`, or undefined if nothing. `written` are the files of
	 * its tools. Only with `hadCommands` can any other change be its own, and not the user's.
	 */
	async editsSince(
		before: TreeState | undefined,
		{ written, hadCommands }: { written: Iterable<string>; hadCommands: boolean },
	): Promise<InPlaceEdits | undefined> {
		const { cwd, clock } = this.#context;
		const after = this.withoutOwn(await this.#looks.now(cwd, { mayWait: true }));
		const changed = before && after && hadCommands ? differing(before.files, after.files) : [];
		const paths = [...new Set([...written, ...changed])];
		const [from, to] = [before, after].map((state) => state && hashOfTree(state));
		if (paths.length === 0 && from !== undefined && (from === to || !hadCommands)) return undefined;
		this.version++;
		const listed = paths.slice(0, MAX_LISTED_EDITS);
		const files = Object.fromEntries(listed.map((path) => [path, hashFile(resolve(cwd, path))]));
		const isAllOwn =
			before && after && differing(before.files, after.files).every((path) => path in files);
		return { files, at: clock.now(), ...(isAllOwn && from && to && { trees: [from, to] }) };
	}
}
