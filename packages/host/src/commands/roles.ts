import { safeText } from "@piw/views";
import { findWorkflow } from "../kinds/lookup.ts";
import { WORKFLOW } from "../syntax/flags.ts";
import { loadWorkflow } from "../workflows/load.ts";
import { type Command, ok } from "./command.ts";

export const roles: Command = {
	name: "roles",
	summary: "Show the text that each role adds to prompts",
	arguments: [WORKFLOW],
	async run(context) {
		const found = await findWorkflow(context.project, context.args.workflow as string);
		const workflow = found.kind === "stages" ? await loadWorkflow(context, found) : undefined;
		const all = workflow?.kind === "stages" ? workflow.stages.roles : [];
		const blocks = all.map(({ name, fromAgent, text, truncated, maxChars }) => {
			const from = fromAgent ? `, from the agent ${fromAgent}` : "";
			const size = truncated ? `truncated to ${maxChars}` : text.length;
			return `Role ${name}${from} (${size} characters)\n\n${text}`;
		});
		return ok({ roles: all }, safeText(blocks.join("\n\n")) || "This workflow has no roles.");
	},
};
