import { didYouMean, usageError } from "../project/errors.ts";
import { type Command, ok } from "../syntax/command.ts";
import { commandHelp, generalHelp } from "../syntax/help.ts";
import { findCommand } from "../syntax/parse.ts";
import { apply, diff, discard } from "./changes.ts";
import { cancel, dynamic, pause, rerun, resume, run, stop, supervise, wait } from "./driving.ts";
import { compare, events, exportRun, inspect, logs, report, status, view } from "./reading.ts";
import { runner, runners } from "./runners.ts";
import { controller, schedule } from "./standing.ts";
import { answer, retry, skip, steer } from "./steering.ts";
import { doctor, mcp, prune } from "./upkeep.ts";
import { agents, graph, init, list, roles, save, show, validate } from "./workflows.ts";

const help: Command = {
	name: "help",
	summary: "List the commands, or explain one",
	arguments: [{ name: "command", optional: true }],
	async run({ args, style: { commandPrefix } }) {
		if (args.command === undefined) {
			return ok({ commands: COMMANDS }, generalHelp(COMMANDS, commandPrefix));
		}
		const command = findCommand(COMMANDS, args.command);
		if (command) {
			const details = (await import("../help/details.ts")).DETAILS[command.name];
			const text = [commandHelp(command, commandPrefix), details ?? []].flat().join("\n");
			return ok({ commands: [{ ...command, details: details?.trim() }] }, text);
		}
		const hint = await didYouMean(
			args.command,
			COMMANDS.map(({ name }) => name),
		);
		throw usageError(`There is no command "${args.command.slice(0, 80)}".${hint}`);
	},
};

/** In the order of help. */
export const COMMANDS: readonly Command[] = [
	run,
	dynamic,
	list,
	validate,
	show,
	graph,
	roles,
	agents,
	status,
	view,
	inspect,
	logs,
	events,
	wait,
	pause,
	stop,
	cancel,
	resume,
	steer,
	skip,
	retry,
	answer,
	rerun,
	compare,
	supervise,
	schedule,
	controller,
	diff,
	apply,
	discard,
	report,
	exportRun,
	init,
	save,
	mcp,
	runner,
	runners,
	prune,
	doctor,
	help,
];
