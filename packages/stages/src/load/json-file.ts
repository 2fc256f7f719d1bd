import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import type { JsonValue } from "@piw/engine";
import { formatPlace, type Problem, quote } from "@piw/tasks/internal";
import type { Node, ParseError } from "jsonc-parser";
import type { SpecIssue } from "../spec/issues.ts";

const MAX_BYTES = 8 * 1024 * 1024;
const MAX_DEPTH = 100;
const MAX_SYNTAX_ISSUES = 20;

interface JsonFile {
	text: string;
	/** Absent when the file is not JSON. `issues` then says why. */
	value?: JsonValue;
	issues: SpecIssue[];
	/** Gives a problem the line and column of its place, or of the nearest one that exists. */
	locate(problem: Problem): SpecIssue;
}

const EXPECTED: Record<string, string> = {
	PropertyNameExpected: "a key in double quotes",
	ValueExpected: "a value",
	ColonExpected: "a colon",
	CommaExpected: "a comma",
	CloseBraceExpected: "a closing }",
	CloseBracketExpected: "a closing ]",
	EndOfFileExpected: "the end of the file",
	UnexpectedEndOfString: "a closing quote. Write a line break inside a string as \\n",
	InvalidEscapeCharacter: "a valid escape. Write a backslash as \\\\",
	InvalidCharacter: "no control character in this string. Write a tab as \\t",
};

/** Names the habit behind a syntax error. The parser's later errors often just follow from it. */
function explain(text: string, code: string, at: number): { message: string; offset: number } {
	const found = text[at] ?? "";
	const before = text.slice(0, at).trimEnd();
	if ("]}".includes(found) && before.endsWith(",")) {
		return { message: "JSON allows no trailing comma. Remove it.", offset: before.length - 1 };
	}
	let message = `not valid JSON: expected ${EXPECTED[code] ?? "a JSON value"}.`;
	if (code === "InvalidCommentToken" || found === "#") {
		message = "JSON allows no comments. Remove this one.";
	} else if (/[“”‘’„]/.test(found)) message = 'these are smart quotes. Use straight ones (").';
	else if (found === "'") message = 'JSON strings take double quotes ("), not single ones.';
	else if (/[^\S \t\r\n]|\u200b/.test(found)) {
		message = "this is a no-break or invisible space. Replace it with a plain one.";
	}
	return { message, offset: at };
}

function whyNotJson(path: string, bytes: Uint8Array, text: string): string | undefined {
	if (bytes.subarray(0, 4).includes(0)) return "the file is saved as UTF-16. Save it as UTF-8.";
	if (text.trim() === "") return "the file is empty.";
	if (text.trimStart().startsWith("```"))
		return "the JSON is inside a Markdown code fence. Remove the ``` lines.";
	if (/\.ya?ml$/i.test(path) || /^(#.*\n|\s)*(---|[\w$]+:\s)/.test(text.slice(0, 2000))) {
		return "this is YAML, which is not supported. Convert it to JSON, in a .json file.";
	}
	return undefined;
}

function repeatedKeys(node: Node): Node[] {
	const seen = new Set<string>();
	return (node.children ?? []).flatMap((child) => {
		const key = child.type === "property" ? child.children?.[0] : undefined;
		const repeated = key && seen.has(key.value) ? [key] : [];
		if (key) seen.add(key.value);
		return [...repeated, ...repeatedKeys(child)];
	});
}

/** Reads a JSON file that a person wrote. `file` is its name in messages. Never rejects. */
export async function readJsonFile(path: string, file: string = path): Promise<JsonFile> {
	const refuse = (message: string): JsonFile => ({
		text: "",
		issues: [{ file, path: "$", message }],
		locate: (problem) => ({ file, path: formatPlace(problem.at), message: problem.message }),
	});
	let bytes: Uint8Array;
	try {
		const info = await stat(path);
		if (!info.isFile()) return refuse("this is not a file.");
		if (info.size > MAX_BYTES) return refuse("the file is larger than the limit of 8 MiB.");
		bytes = await readFile(path);
	} catch (error) {
		const { code } = error as NodeJS.ErrnoException;
		return refuse(code === "ENOENT" ? "no such file." : `cannot read the file (${code}).`);
	}
	const text = new TextDecoder().decode(bytes);
	const cause = whyNotJson(path, bytes, text);
	if (cause) return refuse(cause);
	if (!isUtf8(bytes)) return refuse("the file is not UTF-8. Save it as UTF-8.");

	const jsonc = await import("jsonc-parser");
	const scanner = jsonc.createScanner(text, true);
	for (let depth = 0; scanner.getPosition() < text.length; ) {
		scanner.scan();
		const token = text[scanner.getTokenOffset()];
		if (token === "{" || token === "[") depth++;
		if (token === "}" || token === "]") depth = Math.max(0, depth - 1);
		if (depth > MAX_DEPTH) return refuse(`the JSON nests deeper than ${MAX_DEPTH} levels.`);
	}
	const errors: ParseError[] = [];
	const tree = jsonc.parseTree(text, errors, { disallowComments: true });
	const lineStarts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (m) => m.index + m[0].length)];
	const issueAt = (offset: number, path: string, message: string): SpecIssue => {
		const index = lineStarts.findLastIndex((start) => start <= offset);
		return { file, path, message, line: index + 1, column: offset - (lineStarts[index] ?? 0) + 1 };
	};
	if (!tree || errors.length > 0) {
		const byLine = new Map<number | undefined, SpecIssue>();
		for (const error of errors.slice(0, MAX_SYNTAX_ISSUES)) {
			const { message, offset } = explain(
				text,
				jsonc.printParseErrorCode(error.error),
				error.offset,
			);
			const issue = issueAt(offset, "$", message);
			const followsOn = byLine.size > 0 && message.startsWith("not valid");
			if (!followsOn && !byLine.has(issue.line)) byLine.set(issue.line, issue);
		}
		return { ...refuse(""), issues: [...byLine.values()] };
	}
	return {
		text,
		value: JSON.parse(text),
		issues: repeatedKeys(tree)
			.slice(0, MAX_SYNTAX_ISSUES)
			.map((key) =>
				issueAt(
					key.offset,
					formatPlace(jsonc.getNodePath(key)),
					`the key ${quote(key.value)} appears twice. Remove one.`,
				),
			),
		locate({ at, message }) {
			let node: Node | undefined;
			for (let length = at.length; !node; length--) {
				node = jsonc.findNodeAtLocation(tree, at.slice(0, length));
			}
			const start = node.parent?.type === "property" ? node.parent : node;
			return issueAt(start.offset, formatPlace(at), message);
		},
	};
}
