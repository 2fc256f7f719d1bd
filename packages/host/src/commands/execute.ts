import { safeText } from "@piw/views";
import { safeJson } from "@piw/views/internal";
import { operationsOf } from "../operations/table.ts";
import type { Caller } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { type Project, shownPath } from "../project/folders.ts";
import { refusePlantedState } from "../project/origin.ts";
import type { CommandResult, Flags, Invocation } from "../syntax/command.ts";
import { checkInvocation, findCommand, readInvocation, separate } from "../syntax/parse.ts";
import { failure } from "./outcome.ts";
import { COMMANDS } from "./table.ts";

export type CommandInput = string | readonly string[] | Invocation;

function asJson(result: CommandResult): CommandResult {
	const { handle, board: _board, bytes: _bytes, ...plain } = result;
	if (handle) return { ...plain, handle: { ...handle, done: handle.done.then(asJson) } };
	return { ...plain, text: safeJson(result.data, 2) };
}

async function carryOut(
	project: Project,
	invocation: Invocation,
	caller: Caller,
): Promise<CommandResult> {
	const { args = {}, flags = {} } = invocation;
	const { commandPrefix } = project;
	const command = findCommand(COMMANDS, invocation.command);
	if (!command) throw usageError(`There is no command "${invocation.command}".`);
	await checkInvocation(command, invocation, commandPrefix);
	const ignoreProject = flags["no-project"] === true;
	if (ignoreProject) refusePlantedState(project);
	return command.run({
		operations: operationsOf({ ...project, ignoreProject }, caller),
		caller,
		commands: COMMANDS,
		args,
		flags,
		style: { theme: caller.theme, commandPrefix },
		shown: (path) => shownPath(project, path),
		log: (text) => caller.log?.(safeText(text)),
	});
}

/** The flags of a command line, unchecked: for what a front door must know before it has a host. */
export function peekFlags(input: string | readonly string[]): Flags {
	return separate(COMMANDS, input).flags;
}

export async function execute(
	project: Project,
	input: CommandInput,
	caller: Caller,
): Promise<CommandResult> {
	const isTyped = typeof input === "string" || !("command" in input);
	const wantsJson = (isTyped ? peekFlags(input) : input.flags)?.json === true;
	let result: CommandResult;
	try {
		result = await carryOut(
			project,
			isTyped ? await readInvocation(COMMANDS, project, input) : input,
			caller,
		);
	} catch (error) {
		result = failure(error);
	}
	for (const news of project.store.takeNews()) {
		if (news !== result.error?.message) caller.log?.(safeText(news));
	}
	return wantsJson ? asJson(result) : result;
}
