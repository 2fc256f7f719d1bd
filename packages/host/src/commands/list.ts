import { safeLine } from "@piw/views";
import { shownPath } from "../project/folders.ts";
import { columns } from "../syntax/columns.ts";
import { discoverWorkflows } from "../workflows/discovery.ts";
import { type Command, ok } from "./command.ts";

export const list: Command = {
	name: "list",
	summary: "List the workflows",
	async run({ project }) {
		const workflows = await discoverWorkflows(project);
		const rows = workflows.map(({ name, kind, scope, description, specPath, ambiguous }) => {
			const path = scope === "bundled" ? `builtin:${name}` : shownPath(project, specPath);
			const about = description ? safeLine(description, 120) : path;
			return [name, kind, scope, ambiguous ? `ambiguous: run it as ${path}` : about];
		});
		return ok({ workflows }, columns(rows).join("\n") || "There are no workflows.");
	},
};
