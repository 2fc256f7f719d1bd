import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { parse } from "@babel/parser";
import { type JsonObject, type JsonValue, messageOf, WorkflowError } from "@piw/engine/internal";
import {
	anyText,
	closed,
	formatPlace,
	isFilled,
	listOf,
	problemsWith,
	text,
} from "@piw/tasks/internal";
import * as v from "valibot";
import { type AgentChoice, faultOfOptions, type Global, isGlobal, isOption } from "./options.ts";
import { keyOf, literalOf, type Node, nameOf, statementsOf, walk } from "./syntax.ts";

const MAX_BYTES = 512 * 1024;

const TOO_LARGE = "It is larger than the limit of 512 KiB. Pass data in through args.";

const metaShape = closed({
	name: text,
	description: anyText,
	whenToUse: v.optional(anyText),
	phases: v.optional(
		listOf(closed({ title: text, detail: v.optional(anyText), model: v.optional(text) })),
	),
});

/** A script that has passed its checks. This is a stored format. */
export interface Script {
	/** Its path, as messages show it. */
	file: string;
	meta: v.InferOutput<typeof metaShape>;
	source: string;
	/** Where `export const meta` begins. */
	metaAt: number;
	/** The agents that its text names, which are checked before anything is spent. */
	choices: (AgentChoice & { line: number })[];
	/** The line of a command that its text has, and the workflows that it names. */
	commandAt?: number;
	calls?: string[];
}

export interface ScriptIssue {
	file: string;
	message: string;
	line?: number;
	column?: number;
}

export class ScriptError extends WorkflowError {
	readonly issues: readonly ScriptIssue[];

	constructor(issues: readonly ScriptIssue[]) {
		const lines = issues.map(({ file, line, message }) => `${file}:${line ?? 1}  ${message}`);
		super("invalid_workflow", lines.join("\n"));
		this.issues = issues;
	}
}

export const UNREPEATABLE =
	"would differ when the script is replayed. Pass the value in through args.";

function forbidden(node: Node): string | undefined {
	if (/^(Import(Declaration|Expression)?|MetaProperty)$/.test(node.type)) {
		return "A script cannot import anything. Have an agent read files and run commands.";
	}
	if (/^Export\w+Declaration$/.test(node.type)) {
		return "A script exports only meta. Give its result with return.";
	}
	if (node.type !== "CallExpression" && node.type !== "NewExpression") return undefined;
	const name = nameOf(node.callee);
	if (name === "Date.now" || name === "Math.random") return `${name}() ${UNREPEATABLE}`;
	const isNow = name === "Date" && (node.arguments as Node[]).length === 0;
	return isNow ? `new Date() ${UNREPEATABLE}` : undefined;
}

/** What the text shows of a call's options, and whether that settles which agent it is. */
function readOptions(
	global: Global,
	given: Node | undefined,
): { known: JsonObject; isSettled: boolean } {
	const known: JsonObject = {};
	if (given?.type !== "ObjectExpression") return { known, isSettled: given === undefined };
	let isSettled = true;
	for (const property of given.properties as Node[]) {
		const key = keyOf(property);
		const value = literalOf(property.value);
		if (key === undefined) isSettled = false;
		else if (!isOption(global, key)) known[key] = true;
		else if (value === undefined && key === "from") known[key] = [];
		else if (value === undefined) isSettled &&= !["model", "agentType", "resume"].includes(key);
		else if (value !== null) known[key] = value;
	}
	return { known, isSettled };
}

function declaratorOf({ type, declaration }: Node): Node | undefined {
	const [first]: Node[] =
		(type === "ExportNamedDeclaration" && Object(declaration).declarations) || [];
	return nameOf(first?.id) === "meta" ? first : undefined;
}

export function parseStatements(source: string, file: string): Node[] {
	try {
		const options = { allowReturnOutsideFunction: true, attachComment: false };
		return statementsOf(parse(source, { sourceType: "module", ...options }));
	} catch (error) {
		const { loc } = Object(error);
		const message = loc
			? messageOf(error).replace(/\.? \(\d+:\d+\)$/, ".")
			: "It nests too deeply.";
		throw new ScriptError([
			{ file, message, ...(loc && { line: loc.line, column: loc.column + 1 }) },
		]);
	}
}

/** Checks a script without running any of it. Throws a `ScriptError` with every fault that it finds. */
export function parseScript(given: string, file: string): Script {
	if (Buffer.byteLength(given) > MAX_BYTES) throw new ScriptError([{ file, message: TOO_LARGE }]);
	const source = given.replaceAll(/\r\n?/g, "\n");
	if (/^\s*```/.test(source))
		throw new ScriptError([{ file, message: "It is in a code fence. Give the script alone." }]);
	const statements = parseStatements(source, file);
	const issues: ScriptIssue[] = [];
	const report = ({ loc: { start } }: Node, message: string | undefined): void => {
		if (message) issues.push({ file, message, line: start.line, column: start.column + 1 });
	};
	const head = statements.find(declaratorOf);
	if (!head) {
		const message = 'A script opens with: export const meta = { name: "…", description: "…" }';
		throw new ScriptError([{ file, message }]);
	}
	const meta = literalOf(declaratorOf(head)?.init);
	if (meta === undefined) report(head, "meta must be a plain literal, with no variables or calls.");
	for (const { at, message } of meta === undefined ? [] : problemsWith(metaShape, meta)) {
		report(head, `${formatPlace(at).replace("$", "meta")}: ${message}`);
	}

	const nodes = walk(statements.filter((statement) => statement !== head));
	// A function of the script's own may go by a global's name, and take other options.
	const own = new Set(nodes.flatMap(({ id, params = [] }) => [id, params].flat().map(nameOf)));
	const choices: Script["choices"] = [];
	const calls = new Set<string>();
	let commandAt: number | undefined;
	for (const node of nodes) {
		report(node, forbidden(node));
		const name = node.type === "CallExpression" ? nameOf(node.callee) : undefined;
		if (!name || own.has(name)) continue;
		const [first, options] = node.arguments as Node[];
		const ref = name === "workflow" && refOf(literalOf(first));
		if (ref) calls.add(ref);
		if (!isGlobal(name)) continue;
		const { known, isSettled } = readOptions(name, options);
		// What `diff` needs may be among the options that the text does not show.
		report(options ?? node, faultOfOptions(name, isSettled ? known : { from: [], ...known }));
		const { line } = node.loc.start;
		if (name === "shell" || known.gate) commandAt ??= line;
		if (name === "agent" && isSettled && !known.resume && first?.type !== "SpreadElement") {
			const {
				agentType,
				model,
				isolation = known.from ? "worktree" : undefined,
			} = known as AgentChoice;
			choices.push({ agentType, model, isolation, line });
		}
	}
	if (issues.length > 0) throw new ScriptError(issues);
	const found = { choices, commandAt, calls: [...calls] };
	return { file, meta: meta as Script["meta"], source, metaAt: head.start, ...found };
}

/** The name or path in the first argument of `workflow()`. */
export function refOf(given: JsonValue | undefined): string | undefined {
	const ref: unknown = typeof given === "string" ? given : Object(given).scriptPath;
	return isFilled(ref) ? ref : undefined;
}

/** Rejects with a `ScriptError`. `file` is the path as messages should show it. */
export async function loadScript(path: string, file: string = path): Promise<Script> {
	const refuse = (message: string): never => {
		throw new ScriptError([{ file, message }]);
	};
	const unreadable = ({ code }: NodeJS.ErrnoException): never =>
		refuse(`It cannot be read (${code}).`);
	const { size } = await stat(path).catch(unreadable);
	if (size > MAX_BYTES) refuse(TOO_LARGE);
	const bytes = await readFile(path).catch(unreadable);
	if (!isUtf8(bytes) || bytes.includes(0)) refuse("It is not UTF-8 text. Save it as UTF-8.");
	return parseScript(new TextDecoder().decode(bytes), file);
}
