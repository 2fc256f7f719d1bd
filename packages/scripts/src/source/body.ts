import { parseStatements, type Script } from "./script.ts";
import { type Node, nameOf, walk } from "./syntax.ts";

/** Puts `text` in place of the source from `start` to `end`. */
type Edit = [start: number, end: number, text: string];

/**
 * Wraps an async function in a plain one, which hands its promise to the sandbox's `__watch`.
 * QuickJS has no other way to tell of a rejection that nothing handles. Methods are left alone.
 */
function watching(node: Node, source: string): { open: Edit; close: Edit }[] {
	const { type, start, end } = node;
	if (!node.async || node.generator || !type.includes("Function")) return [];
	const id = node.id as Node | null;
	const [head, call] =
		type === "ArrowFunctionExpression"
			? ["(...__args) =>", "(...__args)"]
			: [`function ${nameOf(id)}(...__args)`, ".apply(this, __args)"];
	// The name moves to the wrapper, so that a function's calls of itself are watched too.
	const unnamed = id ? source.slice(start, id.start) : "";
	const open: Edit = [start, id?.end ?? start, `${head} { return __watch((${unnamed}`];
	return [{ open, close: [end, end, `)${call}); }`] }];
}

/** The script as the body of a function, with every line where it is in the file. */
export function bodyOf({ source, metaAt, file }: Script): string {
	const nodes = source.includes("async") ? walk(parseStatements(source, file)) : [];
	const wraps = nodes.flatMap((node) => watching(node, source));
	// Of edits at one place, those that close come first, from the inside out.
	const edits: Edit[] = [
		...wraps.map(({ close }) => close).reverse(),
		...wraps.map(({ open }) => open),
		[metaAt, metaAt + "export".length, ""],
	];
	let [body, copied] = ["", 0];
	for (const [start, end, text] of edits.sort(([a], [b]) => a - b)) {
		body += source.slice(copied, start) + text;
		copied = end;
	}
	return (body + source.slice(copied)).replace(/^#!/, "//");
}
