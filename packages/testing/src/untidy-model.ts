import { createHash } from "node:crypto";
import type { ModelReply, ModelRequest, ModelScript } from "./model-script.ts";

type Json = string | number | boolean | null | Json[] | Fields;
type Fields = { [key: string]: Json };

interface Schema {
	enum?: Json[];
	required?: string[];
	properties?: Record<string, Schema>;
	items?: Schema;
	maxLength?: number;
}

export interface UntidyOptions {
	/** The same seed makes the same slips in the same task, in whatever order tasks run. */
	seed: number;
	/** The keys of the tasks that change the meaning of a quote, until they are told of it. */
	misquotes?: readonly string[];
}

export interface UntidyScript extends ModelScript {
	/** The name of each slip that it has made. */
	readonly slips: string[];
}

/** Says whether to make a slip, and notes it if so. */
type Slip = (name: string, chance?: number) => boolean;

/** Shorter fields, such as a title, are what tests know a finding by. */
const MIN_PROSE_LIMIT = 600;
const RAMBLING = " It bears saying again, and at rather more length than was asked for.";

const isFields = (value: Json | undefined): value is Fields =>
	typeof value === "object" && value !== null && !Array.isArray(value);

function retype(quote: string, line: Json | undefined, slip: Slip): string {
	let text = quote;
	const words = text.split(" ");
	if (words.length > 5 && slip("ellipsis")) text = words.toSpliced(3, 1, "...").join(" ");
	if (/ [=<>+*-]+ |, /.test(text) && slip("spacing"))
		text = text.replaceAll(/ ([=<>+*]+) |(,) /g, "$1$2");
	if (/["']/.test(text) && slip("quotation marks"))
		text = text.replaceAll(/"([^"]*)"/g, "“$1”").replaceAll("'", "’");
	if (typeof line === "number" && slip("line number")) return `${line}: ${text}`;
	return slip("wrapped quote", 0.2) ? `“${text}”` : text;
}

function recite(citation: Fields, slip: Slip): Fields {
	const { file, line } = citation;
	let quote = String(citation.quote);
	if (slip("misquote", 0)) quote = quote.replace(/\p{L}{3,}/u, "un$&");
	const cited: Fields = { ...citation, quote: retype(quote, line, slip) };
	if (typeof file !== "string") return cited;
	if (file.includes("/") && slip("path from grep")) cited.file = file.replace(/^[^/]*\//, "");
	if (line && slip("line in path", 0.3)) cited.file = `${cited.file}:${line}`;
	return cited;
}

function loosen(value: Json, schema: Schema, slip: Slip): Json {
	if (Array.isArray(value)) return value.map((item) => loosen(item, schema.items ?? {}, slip));
	if (isFields(value)) {
		const { properties = {}, required = [] } = schema;
		const own = typeof value.quote === "string" ? recite(value, slip) : value;
		const absent = Object.keys(properties).filter(
			(key) => !(key in own) && !required.includes(key) && slip("null for an optional field"),
		);
		return Object.fromEntries([
			...Object.entries(own).map(([key, field]) => [
				key,
				properties[key] ? loosen(field, properties[key], slip) : field,
			]),
			...absent.map((key) => [key, null]),
		]);
	}
	if (typeof value === "number") return slip("number as text") ? String(value) : value;
	if (typeof value !== "string") return value;
	if (schema.enum && slip("enum in another case")) {
		return value === value.toLowerCase() ? value.toUpperCase() : value.toLowerCase();
	}
	const { maxLength = 0 } = schema;
	const rambles =
		maxLength >= MIN_PROSE_LIMIT && value.includes(" ") && slip("prose over its limit", 0.2);
	return rambles ? value.padEnd(maxLength + 50, RAMBLING) : value;
}

function typeOut(value: Json, slip: Slip): string {
	let json = JSON.stringify(value, null, 2);
	if (slip("trailing comma")) json = json.replaceAll(/(?=\n *[}\]])/g, ",");
	return slip("JSON fence") ? `\n\`\`\`json\n${json}\n\`\`\`\n` : json;
}

function introduce(answer: string, slip: Slip): string {
	const text = slip("sentence first") ? `Here is my answer.\n\n${answer}` : answer;
	return slip("think block") ? `<think>I must end with a <control> block.</think>\n${text}` : text;
}

function spoil(reply: ModelReply, opening: string, slip: Slip): ModelReply {
	if (typeof reply !== "string") {
		if (!("toolCalls" in reply)) return reply;
		const toolCalls = reply.toolCalls?.map((call) => {
			const { action, output } = call.input as Fields;
			if (action !== "submit" || !isFields(output)) return call;
			// A step has no schema. Its prompt shows a choice as `"route": "wait" | "stop"`.
			const choices = [...opening.matchAll(/"(\w+)": "\w+" \|/g)];
			const properties = Object.fromEntries(choices.map(([, key]) => [key, { enum: [] }]));
			const typed = typeOut(loosen(output, { properties }, slip), slip);
			return { ...call, input: { ...(call.input as Fields), output: typed } };
		});
		return { ...reply, toolCalls };
	}
	const [, json, rest] = /^<control>(.*)<\/control>(.*)$/s.exec(reply) ?? [];
	if (json === undefined) return reply;
	const schema: Schema = JSON.parse(
		/must match this JSON Schema:\n(.*)/.exec(opening)?.[1] ?? "{}",
	);
	const control = loosen(JSON.parse(json), schema, slip) as Fields;
	if (slip("no schema field")) delete control.schema;
	if (slip("digest over its limit", 0.2)) {
		control.digest = String(control.digest).padEnd(1050, RAMBLING);
	}
	return introduce(`<control>${typeOut(control, slip)}</control>${rest}`, slip);
}

/**
 * Has a script give its answers as real models do. Every slip but a misquote has one reading, so
 * none should change a result or cost a request. Asked again, it repeats the script's answer.
 */
export function untidy(script: ModelScript, { seed, misquotes = [] }: UntidyOptions): UntidyScript {
	const slips: string[] = [];
	const answers = new Map<string, string>();

	async function play(request: ModelRequest): Promise<ModelReply> {
		const opening = request.messages[0]?.text ?? "";
		const earlier = request.prompt === opening ? undefined : answers.get(opening);
		const reply = earlier ?? (await script(request));
		if (typeof reply === "string" && reply.startsWith("<control>")) answers.set(opening, reply);

		const key = /You are task (\S+) of /.exec(opening)?.[1] ?? "";
		let owesMisquote = earlier === undefined && misquotes.includes(key);
		let draws = 0;
		return spoil(reply, opening, (name, chance = 0.5) => {
			const hash = createHash("sha256").update(`${seed} ${key} ${draws++}`).digest();
			const isDue = name === "misquote" && owesMisquote;
			if (!isDue && hash.readUInt16BE() >= chance * 2 ** 16) return false;
			if (isDue) owesMisquote = false;
			slips.push(name);
			return true;
		});
	}
	return Object.assign(play, { slips });
}
