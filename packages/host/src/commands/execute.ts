import { safeText } from "@piw/views";
import { failure } from "../failure.ts";
import type { Caller } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import type { Project } from "../project/folders.ts";
import { toJsonText } from "../syntax/json-text.ts";
import { checkInvocation } from "../syntax/parse.ts";
import { peekFlags, readInvocation } from "../syntax/read.ts";
import type { CommandContext, CommandResult, Invocation } from "./command.ts";
import { findCommand } from "./table.ts";

export type CommandInput = string | readonly string[] | Invocation;

function asJson(result: CommandResult): CommandResult {
	const { handle, board: _board, bytes: _bytes, ...plain } = result;
	if (handle) return { ...plain, handle: { ...handle, done: handle.done.then(asJson) } };
	return { ...plain, text: toJsonText(result.data, 2) };
}

async function carryOut(
	project: Project,
	invocation: Invocation,
	caller: Caller,
): Promise<CommandResult> {
	const { args = {}, flags = {} } = invocation;
	const { commandPrefix } = project;
	const command = findCommand(invocation.command);
	if (!command) throw usageError(`There is no command "${invocation.command}".`);
	if (command.personOnly && caller.by !== "person") {
		throw usageError(`Only a person can do this, by typing ${commandPrefix} ${command.name}.`);
	}
	await checkInvocation(command, invocation, commandPrefix);
	if (flags["no-project"]) await (await import("../trust/planted.ts")).refusePlantedState(project);
	const context: CommandContext = {
		project: { ...project, ignoreProject: flags["no-project"] === true },
		caller,
		args,
		flags,
		style: { theme: caller.theme, commandPrefix },
		log: (text) => caller.log?.(safeText(text)),
	};
	return command.run(context);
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
			isTyped ? await readInvocation(project, input) : input,
			caller,
		);
	} catch (error) {
		result = failure(error);
	}
	return wantsJson ? asJson(result) : result;
}
