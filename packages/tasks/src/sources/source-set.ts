import type { JsonObject, JsonValue, Task } from "@piw/engine/internal";
import * as v from "valibot";
import { outputOf } from "../output/result.ts";
import { valueAt, withValueAt } from "../values/dot-path.ts";
import { hashOfEach } from "../values/hash.ts";
import { closed, count, dotPath, flag, oneOf, text } from "../values/shapes.ts";
import { clip, untrustedText } from "../values/text.ts";

export const ARTIFACT_NAMES = ["control", "analysis", "refs", "raw"] as const;

export type ArtifactName = (typeof ARTIFACT_NAMES)[number];

export const readRule = closed({
	source: text,
	artifact: oneOf(ARTIFACT_NAMES),
	path: v.optional(dotPath),
	maxChars: v.optional(count),
	maxItems: v.optional(count),
	count: v.optional(count),
	mustNotTruncate: v.optional(flag),
	minReturnedBytes: v.optional(count),
});

export type ReadRule = v.InferOutput<typeof readRule>;

export interface InputRules {
	/** False hides the sources from the agent. */
	artifactAccess: boolean;
	projection?: { include: string[]; text?: string[]; maxChars?: number };
	requiredReads: ReadRule[];
	/** Puts the required reads in the prompt, where they can be made in the agent's place. */
	preload?: boolean;
}

export interface Source {
	name: string;
	task: Task;
}

/** Tasks that have ended, under the names by which another task knows them. */
export class SourceSet {
	readonly list: readonly Source[];
	#hash?: string;
	#byName?: Map<string, Source>;

	constructor(list: readonly Source[]) {
		this.list = list;
	}

	/** Of everything that a reader can learn from them, but for ids and error texts. */
	get hash(): string {
		this.#hash ??= hashOfEach(this.list, ({ name, task }) => {
			const output = outputOf(task);
			const content = output && [
				// A nested run that is done again, task by task, gets a new id.
				output.control.schema === "nested-workflow-v1"
					? { ...output.control, runId: "" }
					: output.control,
				output.analysis,
				output.refs,
				output.worktree?.commit,
			];
			return [name, task.status, content];
		});
		return this.#hash;
	}

	/** By name, else by task key, else by stage id. */
	find(name: string): Source | undefined {
		this.#byName ??= new Map([
			...this.list.map((source) => [source.task.group, source] as const),
			...this.list.map((source) => [source.task.key, source] as const),
			...this.list.map((source) => [source.name, source] as const),
		]);
		return this.#byName.get(name);
	}
}

const DEFAULT_PROJECTION_CHARS = 40_000;
const MAX_ERROR_CHARS = 300;

function project(
	control: JsonObject,
	projection: NonNullable<InputRules["projection"]>,
): JsonObject {
	const { include, maxChars = DEFAULT_PROJECTION_CHARS } = projection;
	const missing: string[] = [];
	let picked: JsonValue = {};
	for (const path of include) {
		const value = valueAt(control, path);
		if (value === undefined) missing.push(path);
		else picked = withValueAt(picked, path, value);
	}
	const json = JSON.stringify(picked);
	const cut = { truncated: true, originalChars: json.length, preview: clip(json, maxChars) };
	return {
		controlProjection: json.length > maxChars ? cut : picked,
		...(missing.length > 0 && { projectionMissingPaths: missing }),
	};
}

/** What a prompt says of a source. It holds no id, so it reads the same in every run. */
export function summarize({ name, task }: Source, rules: InputRules): JsonObject {
	const control = outputOf(task)?.control;
	if (!control) {
		const error = clip(task.error?.message ?? task.statusDetail ?? "", MAX_ERROR_CHARS);
		return { source: name, status: task.status, error };
	}
	const { projection } = rules;
	const projected = projection?.include.length ? project(control, projection) : {};
	return { source: name, status: task.status, digest: control.digest ?? "", ...projected };
}

/** The strings of a source that a prompt shows as they are, each under its path. */
export function projectTexts({ name, task }: Source, { projection }: InputRules): string[] {
	const { text: paths = [], maxChars = DEFAULT_PROJECTION_CHARS } = projection ?? {};
	return paths.flatMap((path) => {
		const value = valueAt(outputOf(task)?.control ?? {}, path) ?? "";
		if (value === "") return [];
		const whole = typeof value === "string" ? value : JSON.stringify(value);
		const cut =
			whole.length > maxChars ? `, the first ${maxChars} of ${whole.length} characters` : "";
		return `${path} of ${name}${cut}:\n${untrustedText(clip(whole, maxChars))}`;
	});
}

/** A source as `workflow_artifact` lists it. */
export function manifestRow(source: Source, rules: InputRules): JsonObject {
	const { taskId, key, group, status } = source.task;
	return {
		...summarize(source, rules),
		taskId,
		specId: key,
		stageId: group,
		artifacts: status === "completed" ? [...ARTIFACT_NAMES] : [],
	};
}

/** Renders rows until they reach `maxChars`. The first is always taken. */
export function takeRows<T>(
	items: readonly T[],
	maxChars: number,
	render: (item: T) => string,
): string[] {
	const rows: string[] = [];
	let used = 0;
	for (const item of items) {
		const row = render(item);
		used += row.length + 1;
		if (used > maxChars && rows.length > 0) break;
		rows.push(row);
	}
	return rows;
}
