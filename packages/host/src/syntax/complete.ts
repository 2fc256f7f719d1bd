import { safeLine } from "@piw/views";
import type { Argument } from "../commands/command.ts";
import { COMMANDS, findCommand } from "../commands/table.ts";
import type { Project } from "../project/folders.ts";
import { discoverWorkflows } from "../workflows/discovery.ts";
import { flagsOf, separateFlags } from "./parse.ts";
import { splitLine } from "./words.ts";

export interface Completion {
	/** The whole line, completed. */
	value: string;
	label: string;
	description?: string;
}

type Candidate = Omit<Completion, "value">;

const RECENT_RUNS = 20;

async function valuesOf(project: Project, kind: Argument["completes"]): Promise<Candidate[]> {
	if (kind === "workflow") {
		const workflows = await discoverWorkflows(project);
		return workflows.map(({ name, description }) => ({ label: name, description }));
	}
	if (kind !== "run") return [];
	const runs = project.engine.runs
		.list({ limit: RECENT_RUNS })
		.map(({ runId, workflow, status }) => ({
			label: runId,
			description: `${workflow}, ${status}`,
		}));
	return runs.length > 0 ? [{ label: "last", description: "The newest run" }, ...runs] : [];
}

async function candidates(project: Project, before: string, begun: string): Promise<Candidate[]> {
	const [first, ...words] = splitLine(before);
	const commands = COMMANDS.map(({ name, summary }) => ({ label: name, description: summary }));
	if (!first) return [...commands, ...(await valuesOf(project, "workflow"))];
	if (first.text === "help") return words.length === 0 ? commands : [];
	const named = findCommand(first.text);
	const command = named ?? findCommand("run");
	const flags = command ? flagsOf(command, project.commandPrefix) : [];
	const open = flags.find(({ name, value }) => value && words.at(-1)?.text === `--${name}`);
	if (open) return (open.choices ?? []).map((label) => ({ label }));
	if (begun.startsWith("-")) {
		return flags.map(({ name, help }) => ({ label: `--${name}`, description: help }));
	}
	const position = separateFlags(words, flags).positionals.length;
	return valuesOf(project, named?.arguments?.[position]?.completes);
}

/** What the last word of a line could become. It runs no workflow's code. */
export async function completeLine(project: Project, line: string): Promise<Completion[]> {
	const begun = line.split(/\s/).at(-1) ?? "";
	const before = line.slice(0, line.length - begun.length);
	return (await candidates(project, before, begun))
		.filter(({ label }) => label.startsWith(begun))
		.map(({ label, description }) => ({
			value: before + safeLine(label),
			label: safeLine(label),
			...(description && { description: safeLine(description, 120) }),
		}));
}
