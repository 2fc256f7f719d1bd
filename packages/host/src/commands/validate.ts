import type { SpecIssue } from "@piw/stages";
import { safeText } from "@piw/views";
import { findWorkflow } from "../kinds/lookup.ts";
import { WORKFLOW } from "../syntax/flags.ts";
import { agentFoldersOf, loadWorkflow } from "../workflows/load.ts";
import { type Command, type CommandContext, EXIT } from "./command.ts";

interface Findings {
	issues: readonly SpecIssue[];
	warnings: readonly SpecIssue[];
	name?: string;
}

async function check(context: CommandContext, ref: string): Promise<Findings> {
	const { validateStageWorkflow, WorkflowValidationError } = await import("@piw/stages");
	try {
		const found = await findWorkflow(context.project, ref);
		if (found.kind === "graph") {
			return { issues: [], warnings: [], name: (await loadWorkflow(context, found)).name };
		}
		const result = await validateStageWorkflow(found.specPath, agentFoldersOf(context.project));
		return { ...result, name: result.workflow?.name };
	} catch (error) {
		if (error instanceof WorkflowValidationError) return { issues: error.issues, warnings: [] };
		throw error;
	}
}

export const validate: Command = {
	name: "validate",
	summary: "Check a workflow without starting it",
	arguments: [WORKFLOW],
	async run(context) {
		const { formatIssue } = await import("@piw/stages");
		const { issues, warnings, name } = await check(context, context.args.workflow as string);
		const ok = issues.length === 0;
		const problems = issues.length === 1 ? "1 problem." : `${issues.length} problems.`;
		const lines = [
			...issues.map(formatIssue),
			...warnings.map((warning) => `Warning: ${formatIssue(warning)}`),
			ok ? `${name} is valid.` : problems,
		];
		const exitCode = ok ? EXIT.ok : EXIT.refused;
		return { data: { ok, issues, warnings }, text: safeText(lines.join("\n")), exitCode };
	},
};
