import { existsSync } from "node:fs";
import { join } from "node:path";
import { usageError } from "../project/errors.ts";
import { columns } from "../syntax/columns.ts";
import { refuseFlags, textFlag } from "../syntax/flags.ts";
import { type Command, ok } from "./command.ts";

const DEFAULT_SCAFFOLD = "foreach-reduce";

function nextSteps(prefix: string, name: string, isGraph: boolean): string[][] {
	const run = `${prefix} run ${name} "what it should do"`;
	if (isGraph) {
		return [
			["To test it:", `node --test workflows/${name}.test.mts`],
			["To check its types:", "tsc -p workflows"],
			["To run it:", run],
		];
	}
	return [
		["To check it:", `${prefix} validate ${name}`],
		["To try it with no model:", `${prefix} run ${name} --dry-run`],
		["To run it:", `${run} --budget-usd 2`],
	];
}

export const init: Command = {
	name: "init",
	summary: "Write a new workflow into the project",
	arguments: [{ name: "name", optional: true }],
	flags: [
		{ name: "scaffold", value: "NAME", help: `The stage workflow to copy (${DEFAULT_SCAFFOLD})` },
		{ name: "graph", help: "A graph workflow in TypeScript, with a test" },
	],
	async run({ project, args: { name }, flags }) {
		const { createWorkflow, refreshLocalFiles } = await import("../operations/create.ts");
		const { commandPrefix, cwd } = project;
		if (name === undefined) {
			if (flags.graph || flags.scaffold || !existsSync(join(cwd, "workflows"))) {
				throw usageError(`Give the new workflow a name: ${commandPrefix} init <name>`);
			}
			const folder = await refreshLocalFiles(project);
			return ok({ files: [] }, `${folder} now points at this installation of piw.`);
		}
		const isGraph = flags.graph === true;
		if (isGraph) refuseFlags(flags, ["scaffold"], "with --graph");
		const scaffold = isGraph ? undefined : (textFlag(flags, "scaffold") ?? DEFAULT_SCAFFOLD);
		const files = await createWorkflow(project, name, scaffold);
		const lines = [
			"Wrote",
			...files.map((file) => `  ${file}`),
			"",
			...columns(nextSteps(commandPrefix, name, isGraph)),
		];
		return ok({ name, kind: isGraph ? "graph" : "stages", scaffold, files }, lines.join("\n"));
	},
};
