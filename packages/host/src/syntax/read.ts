import type { Command, Invocation } from "../commands/command.ts";
import { COMMANDS, findCommand } from "../commands/table.ts";
import { didYouMean, usageError } from "../project/errors.ts";
import type { Project } from "../project/folders.ts";
import { discoverWorkflows, looksLikePath } from "../workflows/discovery.ts";
import { CWD } from "./flags.ts";
import { looksLikeRun, nameArguments, separateFlags } from "./parse.ts";
import { splitLine } from "./words.ts";

function separate(input: string | readonly string[]): ReturnType<typeof separateFlags> {
	const words = typeof input === "string" ? splitLine(input) : input.map((text) => ({ text }));
	// A flag's name takes a value in every command or in none, so it may come before the command.
	const everyFlag = COMMANDS.flatMap(({ flags = [] }) => flags);
	return separateFlags(words, [...everyFlag, CWD]);
}

/** The flags of a command line, unchecked: for what a front door must know before it has a host. */
export function peekFlags(input: string | readonly string[]): NonNullable<Invocation["flags"]> {
	return separate(input).flags;
}

/** What a first word that is no command stands for: a run to look at, or a workflow to start. */
async function impliedCommand(project: Project, word: string): Promise<Command | undefined> {
	const inPi = project.commandPrefix !== "piw";
	if (inPi && looksLikeRun(word)) return findCommand("view");
	const names = (await discoverWorkflows(project)).flatMap(({ aliases }) => aliases);
	const isWorkflow = names.includes(word) || looksLikePath(word) || word.startsWith("builtin:");
	if (inPi && isWorkflow) return findCommand("run");
	const commands = COMMANDS.map(({ name }) => name);
	const shown = word.slice(0, 80);
	const hint = isWorkflow
		? ` To start that workflow: piw run ${shown}`
		: await didYouMean(word, inPi ? [...commands, ...names] : commands);
	const what = inPi ? "command, run or workflow" : "command";
	throw usageError(
		`There is no ${what} "${shown}".${hint || ` See ${project.commandPrefix} help.`}`,
	);
}

/** Reads a typed line, or the words that a shell made of one. */
export async function readInvocation(
	project: Project,
	input: string | readonly string[],
): Promise<Invocation> {
	const { flags, positionals } = separate(input);
	const [first, ...others] = positionals;
	const named = first && findCommand(first.text);
	if (flags.help) return { command: "help", args: { command: named?.name } };
	if (!first) return { command: "view", flags };
	const folders = { ...project, ignoreProject: flags["no-project"] === true };
	const command = named ?? ((await impliedCommand(folders, first.text)) as Command);
	const args = nameArguments(command, named ? others : positionals, project.commandPrefix);
	return { command: command.name, args, flags };
}
