import { didYouMean, usageError } from "../project/errors.ts";
import { commandHelp, generalHelp } from "../syntax/help.ts";
import { agents } from "./agents.ts";
import { answer } from "./answer.ts";
import { apply } from "./apply.ts";
import { type Command, ok } from "./command.ts";
import { cancel, pause, stop } from "./control.ts";
import { diff } from "./diff.ts";
import { doctor } from "./doctor.ts";
import { dynamic } from "./dynamic.ts";
import { events } from "./events.ts";
import { exportRun } from "./export.ts";
import { graph } from "./graph.ts";
import { init } from "./init.ts";
import { inspect } from "./inspect.ts";
import { list } from "./list.ts";
import { logs } from "./logs.ts";
import { prune } from "./prune.ts";
import { report } from "./report.ts";
import { rerun } from "./rerun.ts";
import { resume } from "./resume.ts";
import { roles } from "./roles.ts";
import { run } from "./run.ts";
import { show } from "./show.ts";
import { status } from "./status.ts";
import { supervise } from "./supervise.ts";
import { validate } from "./validate.ts";
import { view } from "./view.ts";
import { wait } from "./wait.ts";

const help: Command = {
	name: "help",
	summary: "List the commands, or explain one",
	arguments: [{ name: "command", optional: true }],
	async run({ args, project: { commandPrefix } }) {
		if (args.command === undefined) {
			return ok({ commands: COMMANDS }, generalHelp(COMMANDS, commandPrefix));
		}
		const command = findCommand(args.command);
		if (command) return ok({ commands: [command] }, commandHelp(command, commandPrefix));
		const hint = await didYouMean(
			args.command,
			COMMANDS.map(({ name }) => name),
		);
		throw usageError(`There is no command "${args.command.slice(0, 80)}".${hint}`);
	},
};

/** In the order of help. Every start loads these files, so they import what is heavy lazily. */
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
	answer,
	rerun,
	supervise,
	diff,
	apply,
	report,
	exportRun,
	init,
	prune,
	doctor,
	help,
];

export function findCommand(name: string): Command | undefined {
	return COMMANDS.find((command) => command.name === name);
}
