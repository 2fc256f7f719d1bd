import { hash } from "node:crypto";
import {
	extractJsonValue,
	isJsonObject,
	type JsonObject,
	type JsonSchema,
	type JsonValue,
	type Task,
	type Verdict,
} from "@piw/engine/internal";
import {
	type Brief,
	clip,
	compileSchema,
	exampleOf,
	invalidOutput,
	isFilled,
	NOTICE,
	type StageTaskOutput,
} from "@piw/tasks/internal";
import { type AgentOptions, faultOfOptions } from "../source/options.ts";

const MAX_REPAIRS = 2;
const MAX_NAME_CHARS = 100;
const MAX_PROMPT_CHARS = 4 * 2 ** 20;

/** One call of `agent()`, as its task's `data`. This is a stored format. */
export type Call = AgentOptions & {
	prompt: string;
	/** Stands for the edits that the calls before it made to the project, which its worktree must have. */
	after?: string;
};

/** The output of a call's task. This is a stored format. */
export type CallOutput = { value: JsonValue } & Pick<StageTaskOutput, "worktree" | "editedInPlace">;

export function callOf(task: Task): Call {
	return task.data as Call;
}

/** A label or a title, on one line. */
export function tidyName(name: string): string {
	return clip(name.replaceAll(/[\p{Cc}\s]+/gu, " ").trim(), MAX_NAME_CHARS).toWellFormed();
}

/** Reads the arguments of calls, which are not to be trusted, and gives each call its key. */
export class CallReader {
	readonly #counts = new Map<string, number>();
	/** By their text. A fan-out repeats one schema, which is slow to check. */
	readonly #schemas = new Set<string>();

	/** Throws if the arguments are wrong. An option that is `null` counts as left out. */
	read(prompt: JsonValue | undefined, given: JsonValue): Call {
		if (!isFilled(prompt))
			throw new Error("agent() needs a prompt, as a string that is not empty.");
		if (prompt.length > MAX_PROMPT_CHARS) {
			throw new Error(`agent(): a prompt may have at most ${MAX_PROMPT_CHARS} characters.`);
		}
		if (!isJsonObject(given)) throw new Error("agent(): the options must be an object.");
		const options = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
		const { schema, ...rest } = options;
		const text = JSON.stringify(schema);
		const fault = faultOfOptions(this.#schemas.has(text) ? rest : options);
		if (fault) throw new Error(fault);
		this.#schemas.add(text);
		return { ...(options as AgentOptions), prompt };
	}

	/** `label~hash`, and `#2` on the second of equal calls. A call's phase and place play no part. */
	keyFor({ prompt, label = "", schema, agentType, model, effort, isolation }: Call): string {
		const parts = [prompt, label, schema, agentType?.toLowerCase(), model, effort, isolation];
		const digest = hash("sha256", JSON.stringify(parts)).slice(0, 12);
		const key = `${tidyName(label) || "agent"}~${digest}`;
		const count = (this.#counts.get(key) ?? 0) + 1;
		this.#counts.set(key, count);
		return count === 1 ? key : `${key}#${count}`;
	}
}

const refused = (problems: string[]): Verdict<JsonValue> => ({
	problems,
	error: invalidOutput(problems),
});

function readObject(text: string, schema: JsonObject): Verdict<JsonValue> {
	let found: JsonValue;
	try {
		found = extractJsonValue(text);
	} catch {
		return refused(["The reply holds no complete JSON object."]);
	}
	const compiled = compileSchema(schema as JsonSchema);
	const { value, mended } = compiled.coerce(found, "answer");
	const problems = isJsonObject(value)
		? compiled.check(value, "answer")
		: ["answer must be an object"];
	return problems.length > 0 ? refused(problems) : { value, mended };
}

export function promptOf({ prompt, schema }: Call): string {
	const form = schema
		? `Make it one JSON object that fits this JSON Schema, and nothing else:\n${JSON.stringify(schema)}`
		: "Put the whole answer in it, with no greeting and no question.";
	return `${prompt}\n\nA program reads your last reply, and nothing before it. ${form}`;
}

export function briefFor(key: string, call: Call): Brief<JsonValue> {
	const { schema } = call;
	const seed = hash("sha256", key).slice(0, 8);
	return {
		prompt: promptOf(call),
		rules: {
			readReply(text) {
				if (schema) return readObject(text, schema);
				return isFilled(text) ? { value: text } : refused(["The reply is empty."]);
			},
			repairs: {
				max: MAX_REPAIRS,
				message: (problems) => ({
					text: `Your answer was not accepted:\n- ${problems.join("\n- ")}\nReply with the whole answer again, put right.`,
				}),
			},
		},
		standIn: () =>
			schema
				? JSON.stringify(
						exampleOf({ type: "object", ...schema } as JsonSchema, { seed, variant: 0 }),
					)
				: NOTICE,
	};
}
