import { renderMermaid, safeLine, safeText } from "@piw/views";
import { columns } from "@piw/views/internal";
import { KINDS } from "../kinds/table.ts";
import type { ListedAgent } from "../operations/workflows.ts";
import { usageError } from "../project/errors.ts";
import { type Command, EXIT, ok } from "../syntax/command.ts";
import { RUN, refuseFlags, textFlag, WORKFLOW } from "../syntax/flags.ts";
import { looksLikeRun } from "../syntax/parse.ts";
import { inspect } from "./reading.ts";

// The commands that look at workflows, or write one.

export const list: Command = {
	name: "list",
	summary: "List the workflows",
	async run({ operations, shown }) {
		const workflows = await operations.listWorkflows();
		const rows = workflows.map(
			({ name, kind, scope, description, specPath, ambiguous, hiddenBy }) => {
				const path = scope === "bundled" ? `builtin:${name}` : shown(specPath);
				const about = description ? safeLine(description, 120) : path;
				const clash = hiddenBy ? `hidden by ${shown(hiddenBy)}` : ambiguous && "ambiguous";
				return [name, kind, scope, clash ? `${clash}: run it as ${path}` : about];
			},
		);
		return ok({ workflows }, columns(rows).join("\n") || "There are no workflows.");
	},
};

function describeAgent(agent: ListedAgent, file: string): string {
	const facts = {
		about: agent.description,
		problem: agent.problem,
		note: agent.notes?.join(" "),
		model: agent.model,
		thinking: agent.thinking,
		tools: `${agent.tools?.join(", ") ?? "Pi's defaults"}${agent.readOnly ? " (read-only)" : ""}`,
		file,
	};
	const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
	return [`${safeLine(agent.name, 80)} (${agent.scope})`, ...columns(rows, 2)].join("\n");
}

export const agents: Command = {
	name: "agents",
	summary: "List the agents that stages can use",
	async run({ operations, shown }) {
		const agents = await operations.listAgents();
		const blocks = agents.map((agent) => describeAgent(agent, shown(agent.file)));
		return ok({ agents }, blocks.join("\n\n") || "There are no agents.");
	},
};

export const validate: Command = {
	name: "validate",
	summary: "Check a workflow without starting it",
	arguments: [WORKFLOW],
	async run({ operations, args }) {
		const { formatIssue } = await import("@piw/stages");
		const { issues, warnings, name } = await operations.validate({
			workflow: args.workflow as string,
		});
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

export const show: Command = {
	name: "show",
	summary: "Print a workflow's file, or a run's details",
	arguments: [{ name: "workflow-or-run", completes: "workflow" }],
	async run(context) {
		const ref = context.args["workflow-or-run"] as string;
		if (looksLikeRun(ref)) return inspect.run({ ...context, args: { run: ref } });
		const data = await context.operations.readSource({ workflow: ref });
		return ok(data, safeText(data.source).trimEnd());
	},
};

export const graph: Command = {
	name: "graph",
	summary: "Print a workflow as a Mermaid diagram",
	arguments: [WORKFLOW],
	async run({ operations, args }) {
		const outline = await operations.outline({ workflow: args.workflow as string });
		const mermaid = renderMermaid(outline).trimEnd();
		return ok({ mermaid, outline }, mermaid);
	},
};

export const roles: Command = {
	name: "roles",
	summary: "Show the text that each role adds to prompts",
	arguments: [WORKFLOW],
	async run({ operations, args }) {
		const all = await operations.roles({ workflow: args.workflow as string });
		const blocks = all.map(({ name, fromAgent, text, truncated, maxChars }) => {
			const from = fromAgent ? `, from the agent ${fromAgent}` : "";
			const size = truncated ? `truncated to ${maxChars}` : text.length;
			return `Role ${name}${from} (${size} characters)\n\n${text}`;
		});
		return ok({ roles: all }, safeText(blocks.join("\n\n")) || "This workflow has no roles.");
	},
};

export const init: Command = {
	name: "init",
	summary: "Write a new workflow into the project",
	arguments: [{ name: "name", optional: true }],
	flags: [
		{ name: "scaffold", value: "NAME", help: "The stage workflow to copy (foreach-reduce)" },
		{ name: "from", value: "WORKFLOW", help: "The bundled workflow to copy, for editing" },
		...Object.values(KINDS).flatMap(({ name, starterHelp: help }) => (help ? { name, help } : [])),
	],
	async run({ operations, commands, args, flags, style }) {
		const from = textFlag(flags, "from");
		if (from !== undefined) refuseFlags(flags, ["scaffold", ...Object.keys(KINDS)], "with --from");
		const name = args.name ?? (from && `my-${from}`);
		const kind = Object.values(KINDS).find((each) => flags[each.name])?.name;
		const scaffold = textFlag(flags, "scaffold");
		if (name === undefined) {
			const folder = !kind && !scaffold && (await operations.refreshLocalFiles());
			if (folder) return ok({ files: [] }, `${folder} now points at this installation of piw.`);
			throw usageError(`Give the new workflow a name: ${style.commandPrefix} init <name>`);
		}
		const request = {
			name,
			kind,
			scaffold,
			from,
			commands: commands.map((command) => command.name),
		};
		const { nextSteps, ...data } = await operations.create(request);
		const steps = columns(nextSteps.map(([purpose, command]) => [`${purpose}:`, command]));
		return ok(data, ["Wrote", ...data.files.map((file) => `  ${file}`), "", ...steps].join("\n"));
	},
};

export const save: Command = {
	name: "save",
	summary: "Keep a run's script as a workflow of the project",
	arguments: [RUN, { name: "name" }],
	async run({ operations, commands, args: { run, name = "" }, style }) {
		const saved = await operations.save({ run, name, commands: commands.map((each) => each.name) });
		return ok(saved, `Wrote ${saved.files.join()}. To run it: ${style.commandPrefix} run ${name}`);
	},
};
