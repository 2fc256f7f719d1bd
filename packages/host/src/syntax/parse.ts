import type { CommandPrefix } from "@piw/views/internal";
import { discoverWorkflows, looksLikePath } from "../kinds/lookup.ts";
import { didYouMean, usageError } from "../project/errors.ts";
import type { Project } from "../project/folders.ts";
import type { Command, Flag, Invocation } from "./command.ts";
import { CWD } from "./flags.ts";
import { commonFlags, usageOf } from "./help.ts";
import { joinWords, looksLikeFlag, splitLine, type Word } from "./words.ts";

// Importing node:util would load everything that it otherwise loads on demand.
const { parseArgs } = process.getBuiltinModule("node:util");

type FlagValues = Record<string, string | true>;

export function findCommand(commands: readonly Command[], name: string): Command | undefined {
	return commands.find((command) => command.name === name);
}

export function flagsOf(command: Command, prefix: CommandPrefix): Flag[] {
	return [...(command.flags ?? []), ...commonFlags(prefix)];
}

export function looksLikeRun(text: string): boolean {
	return text === "last" || text.startsWith("workflow_");
}

/** Flags may stand anywhere before a `--`. Unknown ones are kept, for `checkInvocation`. */
export function separateFlags(
	words: readonly Word[],
	known: readonly Flag[],
): { flags: FlagValues; positionals: Word[] } {
	const options = Object.fromEntries(
		known.map(({ name, value }) => [name, { type: value ? "string" : "boolean" } as const]),
	);
	const args = words.map((word) => (looksLikeFlag(word) ? word.text : "word"));
	const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
	const flags: FlagValues = {};
	const positionals: Word[] = [];
	for (const token of tokens) {
		if (token.kind === "positional") positionals.push(words[token.index] as Word);
		if (token.kind !== "option") continue;
		const next = token.inlineValue === false ? words[token.index + 1] : undefined;
		const value = next ? !looksLikeFlag(next) && next.text : token.value;
		const name = token.name === "h" ? "help" : token.name;
		const repeats = known.some((flag) => flag.name === name && flag.repeats);
		const before = repeats && typeof flags[name] === "string" ? `${flags[name]}\0` : "";
		flags[name] = typeof value === "string" ? value && before + value : true;
	}
	return { flags, positionals };
}

/** Gives each word its argument's name. */
function nameArguments(
	command: Command,
	positionals: readonly Word[],
	prefix: CommandPrefix,
): Record<string, string> {
	const args: Record<string, string> = {};
	const left = [...positionals];
	const all = command.arguments ?? [];
	for (const argument of all) {
		const [first] = left;
		if (!first) break;
		const mayBeAbsent = argument.implied && prefix !== "piw" && argument !== all.at(-1);
		if (mayBeAbsent && !(looksLikeRun(first.text) && left.length > 1)) continue;
		args[argument.name] = joinWords(left.splice(0, argument.rest ? left.length : 1));
	}
	if (left.length > 0) throw usageError(`Too many arguments. Usage: ${usageOf(command, prefix)}`);
	return args;
}

/** Holds typed commands and those that programs put together to the same rules. */
export async function checkInvocation(
	command: Command,
	{ args = {}, flags = {} }: Invocation,
	prefix: CommandPrefix,
): Promise<void> {
	const known = flagsOf(command, prefix);
	for (const [name, given] of Object.entries(flags)) {
		if (given === undefined) continue;
		const flag = known.find((flag) => flag.name === name);
		if (!flag) {
			const names = known.map((flag) => `--${flag.name}`);
			const isProse = command.arguments?.some(({ rest }) => rest);
			const hint =
				(await didYouMean(`--${name}`, names)) ||
				(isProse ? " If it is part of your text, put all of the text in quotes." : "") ||
				` See ${prefix} help ${command.name}.`;
			const typed = `${name.length > 1 ? "--" : "-"}${name.slice(0, 80)}`;
			throw usageError(`${prefix} ${command.name} has no flag ${typed}.${hint}`);
		}
		if (!flag.value && given !== true) throw usageError(`--${name} takes no value.`);
		if (flag.value && (given === true || given === "")) {
			throw usageError(`--${name} needs a value: --${name} ${flag.value}`);
		}
		if (flag.choices && !flag.choices.includes(String(given))) {
			throw usageError(`--${name} must be one of ${flag.choices.join(", ")}.`);
		}
	}
	for (const { name, optional, implied } of command.arguments ?? []) {
		if (optional || (implied && prefix !== "piw") || args[name]?.trim()) continue;
		throw usageError(`The ${name} is missing. Usage: ${usageOf(command, prefix)}`);
	}
}

/** The flags and other words of a command line, unchecked. */
export function separate(
	commands: readonly Command[],
	input: string | readonly string[],
): ReturnType<typeof separateFlags> {
	const words = typeof input === "string" ? splitLine(input) : input.map((text) => ({ text }));
	// A flag's name takes a value in every command or in none, so it may come before the command.
	const everyFlag = commands.flatMap(({ flags = [] }) => flags);
	return separateFlags(words, [...everyFlag, CWD]);
}

/** What a first word that is no command stands for: a run to look at, or a workflow to start. */
async function impliedCommand(
	commands: readonly Command[],
	project: Project,
	word: string,
): Promise<string> {
	const inPi = project.commandPrefix !== "piw";
	if (inPi && looksLikeRun(word)) return "view";
	const names = (await discoverWorkflows(project)).flatMap(({ aliases }) => aliases);
	const isWorkflow = names.includes(word) || looksLikePath(word) || word.startsWith("builtin:");
	if (inPi && isWorkflow) return "run";
	const verbs = commands.map(({ name }) => name);
	const shown = word.slice(0, 80);
	const hint = isWorkflow
		? ` To start that workflow: piw run ${shown}`
		: await didYouMean(word, inPi ? [...verbs, ...names] : verbs);
	const what = inPi ? "command, run or workflow" : "command";
	throw usageError(
		`There is no ${what} "${shown}".${hint || ` See ${project.commandPrefix} help.`}`,
	);
}

/** Reads a typed line, or the words that a shell made of one. */
export async function readInvocation(
	commands: readonly Command[],
	project: Project,
	input: string | readonly string[],
): Promise<Invocation> {
	const { flags, positionals } = separate(commands, input);
	const [first, ...others] = positionals;
	const named = first && findCommand(commands, first.text);
	if (flags.help) return { command: "help", args: { command: named?.name } };
	if (!first) return { command: "view", flags };
	const folders = { ...project, ignoreProject: flags["no-project"] === true };
	const command =
		named ??
		(findCommand(commands, await impliedCommand(commands, folders, first.text)) as Command);
	const args = nameArguments(command, named ? others : positionals, project.commandPrefix);
	return { command: command.name, args, flags };
}
