import { renderMermaid } from "@piw/views";
import { WORKFLOW } from "../syntax/flags.ts";
import { loadWorkflow } from "../workflows/load.ts";
import { type Command, ok } from "./command.ts";

export const graph: Command = {
	name: "graph",
	summary: "Print a workflow as a Mermaid diagram",
	arguments: [WORKFLOW],
	async run(context) {
		const { outline } = await loadWorkflow(context, context.args.workflow as string);
		const mermaid = renderMermaid(outline).trimEnd();
		return ok({ mermaid, outline }, mermaid);
	},
};
