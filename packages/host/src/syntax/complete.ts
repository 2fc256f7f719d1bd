import { safeLine } from "@piw/views";
import { discoverWorkflows } from "../kinds/lookup.ts";
import type { Project } from "../project/folders.ts";
import type { Argument, Command } from "./command.ts";
import { findCommand, flagsOf, separateFlags } from "./parse.ts";
import { splitLine } from "./words.ts";

export interface Completion {
	/** The whole line, completed. */
	value: string;
	label: string;
	description?: string;
}

type Candidate = Omit<Completion, "value">;

const RECENT_RUNS = 20;

async function valuesOf(project: Project, what: Argument["completes"]): Promise<Candidate[]> {
	if (typeof what === "object") return [...what];
	if (what === "workflow") {
		const workflows = await discoverWorkflows(project);
		return workflows.map(({ name, description }) => ({ label: name, description }));
	}
	if (what !== "run") return [];
	const runs = project.engine.runs
		.list({ limit: RECENT_RUNS })
		.map(({ runId, workflow, status }) => ({
			label: runId,
			description: `${workflow}, ${status}`,
		}));
	return runs.length > 0 ? [{ label: "last", description: "The newest run" }, ...runs] : [];
}

async function candidates(
	commands: readonly Command[],
	project: Project,
	before: string,
	begun: string,
): Promise<Candidate[]> {
	const [first, ...words] = splitLine(before);
	const verbs = commands.map(({ name, summary }) => ({ label: name, description: summary }));
	if (!first) return [...verbs, ...(await valuesOf(project, "workflow"))];
	if (first.text === "help") return words.length === 0 ? verbs : [];
	const named = findCommand(commands, first.text);
	const command = named ?? findCommand(commands, "run");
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
export async function completeLine(
	commands: readonly Command[],
	project: Project,
	line: string,
): Promise<Completion[]> {
	const begun = line.split(/\s/).at(-1) ?? "";
	const before = line.slice(0, line.length - begun.length);
	const all = await candidates(commands, project, before, begun);
	// While a list is open, Pi gives the Enter to it and not to the command.
	if (all.some(({ label }) => label === begun)) return [];
	return all
		.filter(({ label }) => label.startsWith(begun))
		.map(({ label, description }) => ({
			value: before + safeLine(label),
			label: safeLine(label),
			...(description && { description: safeLine(description, 120) }),
		}));
}
