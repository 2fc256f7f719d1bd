import type { ParseResult } from "@babel/parser";
import type { JsonValue } from "@piw/engine/internal";

/** A node of Babel's tree, as far as a walk over all of them can know it. */
export interface Node {
	type: string;
	start: number;
	end: number;
	loc: { start: { line: number; column: number } };
	[field: string]: unknown;
}

function isNode(value: unknown): value is Node {
	return typeof Object(value).type === "string";
}

export function statementsOf(file: ParseResult): Node[] {
	return file.program.body as unknown as Node[];
}

/** Every node, in the order of the text. */
export function walk(roots: Node[]): Node[] {
	const nodes = [...roots];
	for (const node of nodes) {
		for (const child of Object.values(node).flat()) if (isNode(child)) nodes.push(child);
	}
	return nodes.sort((a, b) => a.start - b.start);
}

/** `a` or `a.b`. Empty for any other expression. */
export function nameOf(node: unknown): string {
	if (!isNode(node)) return "";
	if (node.type === "Identifier") return String(node.name);
	const { object, property, computed } = node;
	const isPlain = node.type === "MemberExpression" && !computed && Object(object).name;
	return isPlain ? `${nameOf(object)}.${nameOf(property)}` : "";
}

/** Undefined for a spread, a method or a computed key. */
export function keyOf({ type, key, computed }: Node): string | undefined {
	if (type !== "ObjectProperty" || computed) return undefined;
	return nameOf(key) || String((key as Node).value);
}

/** The value of an expression that needs no running. Undefined for any other. */
export function literalOf(node: unknown): JsonValue | undefined {
	if (!isNode(node)) return undefined;
	switch (node.type) {
		case "StringLiteral":
		case "NumericLiteral":
		case "BooleanLiteral":
			return node.value as JsonValue;
		case "NullLiteral":
			return null;
		case "TemplateLiteral": {
			const [only, ...more] = node.quasis as { value: { cooked: string } }[];
			return more.length === 0 ? only?.value.cooked : undefined;
		}
		case "BinaryExpression": {
			const parts = node.operator === "+" ? [node.left, node.right].map(literalOf) : [undefined];
			return parts.every((part) => typeof part === "string") ? parts.join("") : undefined;
		}
		case "ArrayExpression": {
			const items = (node.elements as unknown[]).map(literalOf);
			return items.every((item) => item !== undefined) ? items : undefined;
		}
		case "ObjectExpression": {
			const entries = (node.properties as Node[]).map((one) => [keyOf(one), literalOf(one.value)]);
			return entries.some((entry) => entry.includes(undefined))
				? undefined
				: Object.fromEntries(entries);
		}
		default:
			return undefined;
	}
}
