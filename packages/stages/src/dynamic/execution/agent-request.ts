import type { InputRules, Member } from "@piw/tasks/internal";
import {
	ARTIFACT_NAMES,
	closed,
	count,
	dotPath,
	flag,
	listOf,
	oneOf,
	quote,
	type ReadRule,
	readRule,
	stringOr,
	suggest,
	text,
	thinking,
	tools,
} from "@piw/tasks/internal";
import * as v from "valibot";
import type { Choice } from "../../compile/dynamic.ts";
import { outputProfile } from "../../spec/dynamic-shape.ts";
import type { TaskData } from "../../steps/task-state.ts";
import type { Execution } from "./execution.ts";
import { spelling } from "./generated-tasks.ts";

/** Names a source of the stage, or a generated task, as an input of an agent. */
export interface ArtifactRef {
	kind: "workflow-artifact-ref";
	name: string;
	options?: {
		/** True makes the agent read it. False lets it be absent. */
		required?: boolean;
		/** Dot paths of its control to show in the prompt. */
		include?: string[];
		maxChars?: number;
	};
}

/**
 * A key whose value is `null` counts as absent. `tools` must be within the agent's own. Its default
 * is the profile's list, then `defaults.tools`, each for the agent that it was written for, and
 * then the agent's own.
 */
export interface AgentRequest extends Choice {
	/** Unique within the stage. The task's key is `STAGE.id`, cleaned as a foreach item's id is. */
	id: string;
	prompt: string;
	/** Replaces the stage's sources and its `inputPolicy`. */
	inputs?: (string | ArtifactRef)[];
	/** As in a stage's `inputPolicy`. */
	requiredReads?: (string | ReadRule)[];
	/**
	 * Agents to wait for and to receive: earlier ones, or others of the same `parallel`. A cycle is
	 * refused. If one fails, this task is skipped.
	 */
	dependsOn?: string[];
	/** A label. */
	branchId?: string;
	/** Asks for a short answer. */
	compact?: boolean;
}

const artifactRef = closed({
	kind: oneOf(["workflow-artifact-ref"]),
	name: text,
	options: v.optional(
		closed({
			required: v.optional(flag),
			include: v.optional(listOf(dotPath)),
			maxChars: v.optional(count),
		}),
	),
});

export const requestShape = closed({
	id: text,
	prompt: text,
	agent: v.optional(text),
	role: v.optional(text),
	profile: v.optional(oneOf(["planner", "worker", "workerDefaults", "verifier", "synthesis"])),
	tools: v.optional(tools),
	readOnly: v.optional(flag),
	model: v.optional(text),
	thinking: v.optional(thinking),
	maxRuntimeMs: v.optional(count),
	outputProfile: v.optional(outputProfile),
	inputs: v.optional(listOf(stringOr(text, artifactRef))),
	requiredReads: v.optional(listOf(stringOr(text, readRule))),
	dependsOn: v.optional(listOf(text)),
	branchId: v.optional(text),
	compact: v.optional(flag),
});

/** The task behind a name that a controller uses: one of its own, or one of the stage's sources. */
export function findSource(
	{ tasks, sources }: Execution,
	name: string,
): { name: string; key: string; isGenerated: boolean } | undefined {
	const source = sources.find(name) ?? sources.list.find(({ task }) => task.taskId === name);
	const key = tasks.find(name);
	if (source && (source.name === name || !key)) {
		return { name: source.name, key: source.task.key, isGenerated: false };
	}
	return key === undefined ? undefined : { name: key, key, isGenerated: true };
}

export function noSuchSource({ tasks, sources }: Execution, name: string): Error {
	const known = [
		...sources.list.map((source) => source.name),
		...tasks.orders().map(({ key }) => key),
	];
	return new Error(
		`${quote(name)} is neither a source of the stage nor an earlier request.${suggest(name, known)}`,
	);
}

/** Reads `SOURCE` or `SOURCE.artifact`. */
function splitArtifact(execution: Execution, name: string): ReadRule {
	const artifact = ARTIFACT_NAMES.find((suffix) => name.endsWith(`.${suffix}`));
	return artifact && !findSource(execution, name)
		? { source: name.slice(0, -artifact.length - 1), artifact }
		: { source: name, artifact: "control" };
}

/** What a generated task waits for, receives and must read. It can name only what came before it. */
export function wireInputs(
	execution: Execution,
	request: AgentRequest,
): { dependsOn: string[]; data: TaskData; rules: InputRules } {
	const inherits = request.inputs === undefined;
	const base = inherits ? execution.stage.inputs : { artifactAccess: true, requiredReads: [] };
	const rules: InputRules = structuredClone(base);
	const members = new Map<string, Member>();
	const dependsOn = new Set<string>();
	const receive = (name: string): string => {
		const source = findSource(execution, name);
		if (!source) throw noSuchSource(execution, name);
		if (source.isGenerated) dependsOn.add(source.key);
		if (source.isGenerated || !inherits)
			members.set(source.key, { name: source.name, key: source.key });
		return source.name;
	};

	for (const input of request.inputs ?? []) {
		const { name, options = {} } = typeof input === "string" ? { name: input } : input;
		const read = splitArtifact(execution, name);
		if (options.required === false && !findSource(execution, read.source)) continue;
		const source = receive(read.source);
		if (options.required) rules.requiredReads.push({ ...read, source });
		if (!options.include && !options.maxChars) continue;
		const include = new Set([...(rules.projection?.include ?? []), ...(options.include ?? ["$"])]);
		const maxChars = Math.max(rules.projection?.maxChars ?? 0, options.maxChars ?? 0) || undefined;
		rules.projection = { include: [...include], maxChars };
	}
	for (const name of request.dependsOn ?? []) {
		if (findSource(execution, name)) receive(name);
		else if (spelling(name) === spelling(request.id)) {
			throw new Error(`${quote(name)} cannot depend on itself.`);
		} else {
			const { message } = noSuchSource(execution, name);
			throw new Error(
				`${message} The agents of one ctx.parallel may depend on each other, but not in a cycle.`,
			);
		}
	}
	for (const entry of request.requiredReads ?? []) {
		const read = typeof entry === "string" ? splitArtifact(execution, entry) : entry;
		rules.requiredReads.push({ ...read, source: receive(read.source) });
	}
	return { dependsOn: [...dependsOn], data: { sources: [...members.values()], inherits }, rules };
}
