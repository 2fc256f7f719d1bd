import type { Outline, OutlineGroup } from "@piw/engine/internal";
import { safeLine } from "./style/untrusted.ts";

/** Agents are rounded, fan-outs doubled, and a checkpoint is a hexagon. */
function shapeOf(kind: string): [open: string, close: string] {
	if (kind === "foreach" || kind === "dynamic") return ["[[", "]]"];
	if (kind === "checkpoint") return ["{{", "}}"];
	return ["agent", "single", "reduce"].includes(kind) ? ["(", ")"] : ["[", "]"];
}

/** Signs, list markers, and the one keyword that Mermaid obeys even inside quotes. */
const SYNTAX = /[^\w .,/\u0080-\uffff-]|\b_|_\b|(?<=^\d+)\.|^-|(?<=direction)\s/gi;

function escaped(text: string): string {
	return safeLine(text).replace(SYNTAX, (sign) => `#${sign.charCodeAt(0)};`);
}

function caption({ kind, maxRounds, width }: OutlineGroup): string {
	const rounds = maxRounds === undefined ? "" : `, up to ${maxRounds} rounds`;
	return escaped(kind + rounds + (width === undefined ? "" : `, ${width} at a time`));
}

/**
 * An outline as a Mermaid flowchart. Containers are subgraphs; an edge that only orders is dotted.
 * Ids are generated, so that no name can clash with Mermaid's own words.
 */
export function renderMermaid({ groups, edges }: Outline): string {
	const ids = new Map(groups.map((group, index) => [group.id, `n${index + 1}`]));
	const inside = Map.groupBy(groups, ({ parent }) => (ids.has(parent ?? "") ? parent : undefined));

	const draw = (group: OutlineGroup): string[] => {
		const id = ids.get(group.id);
		const children = inside.get(group.id);
		if (!children) {
			const [open, close] = shapeOf(group.kind);
			return [`${id}${open}"${escaped(group.id)}<br/>(${caption(group)})"${close}`];
		}
		const steps = children
			.filter((child) => child.grows === "per-round")
			.map((child) => ids.get(child.id));
		const again = steps.length > 0 ? [`${steps.at(-1)} -.->|"next round"| ${steps[0]}`] : [];
		const body = [...children.flatMap(draw), ...again].map((line) => `  ${line}`);
		return [`subgraph ${id}["${escaped(group.id)} · ${caption(group)}"]`, ...body, "end"];
	};
	// Mermaid cannot draw an edge from a subgraph to a node inside it, as an include has.
	const entering = new Set(groups.map(({ id, parent }) => JSON.stringify([parent, id])));
	const links = edges
		.filter(
			({ from, to }) => ids.has(from) && ids.has(to) && !entering.has(JSON.stringify([from, to])),
		)
		.map(({ from, to, kind, label = "" }) => {
			const text = escaped(label);
			return `${ids.get(from)} ${kind === "order" ? "-.->" : "-->"}${text && `|"${text}"|`} ${ids.get(to)}`;
		});
	const lines = [...(inside.get(undefined) ?? []).flatMap(draw), ...links];
	return ["flowchart TD", ...lines.map((line) => `  ${line}`)].join("\n");
}
