import { hash } from "node:crypto";
import {
	extractJsonValue,
	isJsonObject,
	type JsonObject,
	type JsonSchema,
	type JsonValue,
	type Verdict,
} from "@piw/engine/internal";
import {
	type Brief,
	compileSchema,
	describePlace,
	exampleOf,
	invalidOutput,
	isFilled,
	NOTICE,
	type Workplace,
} from "@piw/tasks/internal";
import type { AgentCall } from "./call.ts";

const MAX_REPAIRS = 2;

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

export function promptOf({ prompt, schema }: AgentCall): string {
	const form = schema
		? `Make it one JSON object that fits this JSON Schema, and nothing else:\n${JSON.stringify(schema)}`
		: "Put the whole answer in it, with no greeting and no question.";
	return `${prompt}\n\nA program reads your last reply, and nothing before it. ${form}`;
}

export function briefFor(key: string, call: AgentCall, place: Workplace): Brief<JsonValue> {
	const { schema, hint } = call;
	const prompt = hint ? `${call.prompt}\n\n${hint}` : call.prompt;
	const seed = hash("sha256", key).slice(0, 8);
	return {
		// An agent that goes on with its own work alone knows what its folder holds.
		prompt: [promptOf({ ...call, prompt }), ...(call.from ? describePlace(place) : [])].join(
			"\n\n",
		),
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
