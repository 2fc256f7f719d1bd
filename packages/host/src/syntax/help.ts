import { type CommandPrefix, columns } from "@piw/views/internal";
import type { Command, Flag } from "./command.ts";
import { COMMON_FLAGS, CWD } from "./flags.ts";

function signature(command: Command, prefix: CommandPrefix): string {
	const names = (command.arguments ?? []).map(({ name, optional, implied }) =>
		optional || (implied && prefix !== "piw") ? `[${name}]` : `<${name}>`,
	);
	return [command.name, ...names].join(" ");
}

export function usageOf(command: Command, prefix: CommandPrefix): string {
	return `${prefix} ${signature(command, prefix)}`;
}

export function commonFlags(prefix: CommandPrefix): Flag[] {
	return [...(prefix === "piw" ? [CWD] : []), ...COMMON_FLAGS];
}

function flagLines(flags: readonly Flag[]): string[] {
	const rows = flags.flatMap(({ name, value, help, choices }) => [
		[value ? `--${name} ${value}` : `--${name}`, help],
		...(choices ? [["", `(${choices.join(", ")})`]] : []),
	]);
	return columns(rows, 2);
}

export function commandHelp(command: Command, prefix: CommandPrefix): string {
	const flags = flagLines([...(command.flags ?? []), ...commonFlags(prefix)]);
	const forms = command.forms ? [...columns(command.forms, 2), ""] : [];
	const head = [`Usage: ${usageOf(command, prefix)}`, "", `${command.summary}.`, ""];
	return [...head, ...forms, ...flags].join("\n");
}

export function generalHelp(commands: readonly Command[], prefix: CommandPrefix): string {
	const rows = commands.map((command) => [signature(command, prefix), command.summary]);
	const shortcuts =
		prefix === "piw"
			? "With no command, piw opens the board."
			: "/workflow alone opens the board, and /workflow <workflow> [task] starts a run.";
	return [
		`Usage: ${prefix} <command>`,
		"",
		...columns(rows, 2),
		"",
		...flagLines(commonFlags(prefix)),
		"",
		'A <workflow> is a name or a path. A <run> is an id, the start of one, or "last".',
		shortcuts,
		`For a command's flags and rules: ${prefix} help <command>`,
	].join("\n");
}
