import { readFile } from "node:fs/promises";
import { safeText } from "@piw/views";
import { findWorkflow } from "../kinds/lookup.ts";
import { looksLikeRun } from "../syntax/parse.ts";
import { type Command, ok } from "./command.ts";
import { inspect } from "./inspect.ts";

export const show: Command = {
	name: "show",
	summary: "Print a workflow's file, or a run's details",
	arguments: [{ name: "workflow-or-run", completes: "workflow" }],
	async run(context) {
		const ref = context.args["workflow-or-run"] as string;
		if (looksLikeRun(ref)) return inspect.run({ ...context, args: { run: ref } });
		const { kind, specPath } = await findWorkflow(context.project, ref);
		const source = new TextDecoder().decode(await readFile(specPath));
		return ok({ kind, specPath, source }, safeText(source).trimEnd());
	},
};
