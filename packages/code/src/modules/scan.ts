import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import type * as Babel from "@babel/parser";

export interface SyntaxFault {
	message: string;
	line: number;
	column: number;
}

/** What a module's text refers to, in the order of the text. Comments count for nothing. */
export interface ModuleScan {
	/** Those that name their module outright. A static one is loaded before the module runs. */
	imports: { specifier: string; isStatic: boolean }[];
	/** What it imports by name for its own use, and where. In TypeScript, any of these may be a type. */
	names: { specifier: string; name: string; line: number; column: number }[];
	/** Every string, and the start of every template. Any of them may name a file. */
	strings: string[];
	/** The first syntax error. If the parser could not get past it, the lists are empty. */
	fault?: SyntaxFault;
}

/** The fields that are read here, of whichever kind of node has them. */
interface SyntaxNode {
	type: string;
	start: number;
	loc: { start: { line: number; column: number } };
	name?: string;
	value?: string;
	quasis?: { value: { cooked?: string } }[];
	pattern?: string;
	flags?: string;
	source?: SyntaxNode;
	argument?: SyntaxNode;
	expression?: SyntaxNode;
	callee?: SyntaxNode;
	property?: SyntaxNode;
	arguments?: SyntaxNode[];
	specifiers?: SyntaxNode[];
	imported?: SyntaxNode;
	local?: SyntaxNode;
}

function parse(file: string, source: string): ReturnType<typeof Babel.parse> {
	// Required here, so that a command that reads no code never loads the parser.
	const babel: typeof Babel = createRequire(import.meta.url)("@babel/parser");
	return babel.parse(source.replace(/^\ufeff/, ""), {
		sourceType: file.endsWith(".mjs") ? "module" : "unambiguous",
		plugins: /\.[cm]?tsx?$/.test(file) ? ["typescript", "decorators-legacy"] : [],
		createImportExpressions: true,
		errorRecovery: true,
		attachComment: false,
	});
}

function nodesUnder(root: object): SyntaxNode[] {
	const found = [root];
	for (const node of found) {
		for (const child of Object.values(node).flat()) {
			if (typeof child?.type === "string") found.push(child);
		}
	}
	return (found as SyntaxNode[]).sort((a, b) => a.start - b.start);
}

function textOf(node: SyntaxNode): string | undefined {
	return node.type === "StringLiteral" ? node.value : node.quasis?.[0]?.value.cooked;
}

/** The part of an import, a re-export or a call of `require` that names the module. */
function specifierOf(node: SyntaxNode): SyntaxNode | undefined {
	if (node.type === "TSImportType") return node.argument;
	if (node.type === "TSExternalModuleReference") return node.expression;
	const called = (node.callee?.property ?? node.callee)?.name;
	return called === "require" || called === "import" ? node.arguments?.[0] : node.source;
}

function importedNames(nodes: SyntaxNode[]): ModuleScan["names"] {
	const passedOn = new Set(
		nodes.flatMap(({ type, local }) => (type === "ExportSpecifier" ? local?.name : [])),
	);
	return nodes.flatMap(({ source, specifiers = [] }) =>
		specifiers.flatMap(({ imported, local, loc: { start } }) =>
			source?.value && imported?.name && !passedOn.has(local?.name)
				? {
						specifier: source.value,
						name: imported.name,
						line: start.line,
						column: start.column + 1,
					}
				: [],
		),
	);
}

function faultAt({ line, column }: SyntaxNode["loc"]["start"], { message }: Error): SyntaxFault {
	return { line, column: column + 1, message: message.replace(/ \(\d+:\d+\)$/, "") };
}

/** The parser leaves a regular expression's pattern to the engine. */
function patternFault({ type, pattern = "", flags, loc }: SyntaxNode): SyntaxFault | undefined {
	try {
		if (type === "RegExpLiteral") RegExp(pattern, flags);
		return undefined;
	} catch (error) {
		return faultAt(loc.start, error as Error);
	}
}

/** Parses JavaScript, or TypeScript if the file's name says so, and runs none of it. */
export function scanModule(file: string, source: string): ModuleScan {
	let tree: ReturnType<typeof parse>;
	try {
		tree = parse(file, source);
	} catch (error) {
		if (!(error instanceof Error && "loc" in error)) throw error;
		const fault = faultAt(error.loc as SyntaxNode["loc"]["start"], error);
		return { imports: [], names: [], strings: [], fault };
	}
	const nodes = nodesUnder(tree.program);
	const imports = nodes.flatMap((node) => {
		const named = specifierOf(node);
		const specifier = named && (named.quasis?.length ?? 1) === 1 && textOf(named);
		return specifier ? { specifier, isStatic: node.type.endsWith("Declaration") } : [];
	});
	const [error] = tree.errors ?? [];
	return {
		imports,
		names: importedNames(nodes),
		strings: nodes.flatMap((node) => textOf(node) || []),
		fault: error ? faultAt(error.loc, error) : nodes.map(patternFault).find(Boolean),
	};
}

export interface ModuleFault {
	file: string;
	message: string;
	line?: number;
	column?: number;
}

/**
 * The first syntax error or missing import that would keep one of these modules from loading. It
 * follows the `.mjs` files that they import by path, and runs none of them.
 */
export function findModuleFault(entries: readonly string[]): ModuleFault | undefined {
	const files = new Set(entries);
	for (const file of files) {
		const { imports, fault } = scanModule(file, readFileSync(file, "utf8"));
		if (fault) return { ...fault, file, message: `SyntaxError: ${fault.message}` };
		for (const { specifier, isStatic } of imports) {
			if (!isStatic || !/^\.\.?\//.test(specifier)) continue;
			const found = findFile(specifier, file);
			if (!found) {
				return { file, message: `imports ${JSON.stringify(specifier)}, which does not exist.` };
			}
			if (found.endsWith(".mjs")) files.add(found);
		}
	}
	return undefined;
}

function findFile(specifier: string, from: string): string | undefined {
	try {
		const path = fileURLToPath(new URL(specifier, pathToFileURL(from)));
		return statSync(path).isFile() ? path : undefined;
	} catch {
		return undefined;
	}
}
