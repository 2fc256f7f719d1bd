import { WorkflowError } from "@piw/engine";
import { distance } from "fastest-levenshtein";

/** Keys and indexes, from the root of a JSON document. */
export type Place = readonly (string | number)[];

export interface Problem {
	at: Place;
	message: string;
}

export interface SpecIssue {
	file: string;
	/** Such as `$.artifactGraph.stages[2].from`. */
	path: string;
	message: string;
	/** Both count from 1. */
	line?: number;
	column?: number;
}

export function formatPlace(place: Place): string {
	const step = (key: string | number): string =>
		typeof key === "string" && /^[\w$-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
	return `$${place.map(step).join("")}`;
}

/** One line, in the `file:line:column` form that editors and terminals link. */
export function formatIssue({ file, line, column, path, message }: SpecIssue): string {
	const where = line === undefined ? file : `${file}:${line}:${column}`;
	return `${where}  ${path === "$" ? "" : `${path}: `}${message}`;
}

export class WorkflowValidationError extends WorkflowError {
	override readonly name: string = "WorkflowValidationError";
	readonly issues: readonly SpecIssue[];

	constructor(issues: readonly SpecIssue[]) {
		super("invalid_workflow", issues.map(formatIssue).join("\n"));
		this.issues = issues;
	}
}

/** A name as it appears in a message: quoted, escaped and short. */
export function quote(name: string): string {
	return JSON.stringify(name.length > 80 ? `${name.slice(0, 80)}…` : name);
}

/** A sentence, with a space before it, that offers the closest name or else lists a few. */
export function suggest(wrong: string, known: Iterable<string>): string {
	const names = [...known];
	const twin = names.find((name) => name !== wrong && name.normalize() === wrong.normalize());
	if (twin)
		return ` Copy the name from here, where its accents are encoded differently: ${quote(twin)}.`;
	const typed = wrong.slice(0, 80).toLowerCase();
	let best: string | undefined;
	let limit = Math.max(2, Math.floor(typed.length / 3));
	for (const name of names) {
		const edits = distance(typed, name.toLowerCase());
		if (edits > limit || edits >= name.length) continue;
		best = name;
		limit = edits - 1;
	}
	if (best !== undefined) return ` Did you mean ${quote(best)}?`;
	return names.length > 0 && names.length <= 12 ? ` Choose from: ${names.join(", ")}.` : "";
}
