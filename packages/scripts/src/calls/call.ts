import { hash } from "node:crypto";
import { isJsonObject, type JsonValue, type Task } from "@piw/engine/internal";
import {
	clip,
	isFilled,
	type StageTaskOutput,
	type TaskBranch,
	type Upstream,
} from "@piw/tasks/internal";
import { faultOfOptions, type Global, type Options } from "../source/options.ts";

const MAX_NAME_CHARS = 100;
const MAX_TEXT_CHARS = 4 * 2 ** 20;
const TEXTS: Record<Global, string> = {
	agent: "a prompt",
	shell: "a command",
	checkpoint: "a question",
};

/** The files that a call starts from, if it has a worktree. */
type Start = {
	/** Stands for the edits that the calls before it made to the project. */
	after?: string;
	changes?: TaskBranch[];
};

/** The key of the call that had its label before it, and had ended. */
type Successor = { succeeds?: string };

// A task's `data` is one of these. They are stored formats.

export type AgentCall = Options<"agent"> &
	Successor &
	Start & {
		prompt: string;
		/** What it goes on from, and the keys of the tasks whose work it takes up. */
		conversation?: string;
		follows?: string[];
		/** The keys of its own earlier tasks. It does again what conflicts of their changes. */
		own?: string[];
	};

export type CommandCall = Options<"shell"> &
	Successor &
	Start & {
		command: string;
		/** Of a gate: the keys of the agents' tasks whose work it judges. */
		judges?: string[];
	};

export type CheckpointCall = Options<"checkpoint"> & Successor & { question: string };

export type WorkflowCall = { label: string; workflow: string; args?: JsonValue };

export type Call = AgentCall | CommandCall | CheckpointCall | WorkflowCall;

/** The output of a call's task. A command's `control` is its value. This is a stored format. */
export type CallOutput = { value?: JsonValue } & Partial<StageTaskOutput>;

/** The detail of a failure that a later call has made good. */
export const FINISHED_LATER = "finished_later";

export function callOf<T extends Call = Call>(task: Task): T {
	return task.data as T;
}

/** Commits tell changes apart, in any run. Only the work of a failed task has none. */
export function idsOf(changes: TaskBranch[]): string[] {
	return changes.map(({ commit, branch }) => commit ?? branch);
}

/** What an agent builds on and where it runs, which its prompt and its settings do not show. */
export function basisOf({ conversation, changes, diff, runsOn }: AgentCall): unknown[] {
	const work = conversation || changes ? [conversation, idsOf(changes ?? []), diff] : [];
	return runsOn ? [...work, runsOn] : work;
}

export function upstreamOf({ after, changes = [] }: Start): Upstream {
	return { changes, inPlace: after === undefined ? [] : [after] };
}

/** A label or a title, on one line. */
export function tidyName(name: string): string {
	return clip(name.replaceAll(/[\p{Cc}\s]+/gu, " ").trim(), MAX_NAME_CHARS).toWellFormed();
}

/** For an agent's call that has no label, since a thousand rows of "agent" say nothing. */
export function standInLabel(call: Call): string | undefined {
	if (!("prompt" in call) || call.label?.trim()) return undefined;
	return tidyName(call.prompt.trim().slice(0, 1000)) || undefined;
}

/** A value that was joined to a text has left only its tag, and an agent would be paid to work without it. */
export function refuseLostValue(global: Global, text: string): void {
	const [tag, type] = /\[object (Object|Promise|Map|Set)\]/.exec(text) ?? [];
	if (!tag) return;
	const cure = type === "Promise" ? "Await it first." : "Put it in with JSON.stringify().";
	throw new Error(`${global}(): a value became "${tag}" in its text. ${cure}`);
}

/** Reads the arguments of calls, which are not to be trusted, and gives each call its key. */
export class CallReader {
	readonly #counts = new Map<string, number>();
	/** By their text. A fan-out repeats one schema, which is slow to check. */
	readonly #schemas = new Set<string>();

	/** Throws if the arguments are wrong. An option that is `null` counts as left out. */
	read<G extends Global>(
		global: G,
		text: JsonValue | undefined,
		given: JsonValue,
	): [string, Options<G>] {
		if (!isFilled(text))
			throw new Error(`${global}() needs ${TEXTS[global]}, as a string that is not empty.`);
		if (text.length > MAX_TEXT_CHARS) {
			throw new Error(
				`${global}(): ${TEXTS[global]} may have at most ${MAX_TEXT_CHARS} characters.`,
			);
		}
		if (!isJsonObject(given)) throw new Error(`${global}(): the options must be an object.`);
		const options = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
		const { schema, ...rest } = options;
		const name = `${global} ${JSON.stringify(schema)}`;
		const fault = faultOfOptions(global, this.#schemas.has(name) ? rest : options);
		if (fault) throw new Error(fault);
		this.#schemas.add(name);
		return [text, options as Options<G>];
	}

	/** `name~hash`, and `#2` on the second of equal calls. */
	keyFor(name: string, parts: unknown[]): string {
		const key = `${tidyName(name)}~${hash("sha256", JSON.stringify(parts)).slice(0, 12)}`;
		const count = (this.#counts.get(key) ?? 0) + 1;
		this.#counts.set(key, count);
		return count === 1 ? key : `${key}#${count}`;
	}
}
