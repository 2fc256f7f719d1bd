import { WorkflowError } from "@piw/engine";

export interface SpecIssue {
	file: string;
	/** Such as `$.artifactGraph.stages[2].from`. */
	path: string;
	message: string;
	/** Both count from 1. */
	line?: number;
	column?: number;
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
