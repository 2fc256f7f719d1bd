import type { Hosting } from "@piw/controllers/internal";
import { safeLine } from "@piw/views";
import {
	hostingNotice,
	renderResource,
	renderResources,
	renderSchedule,
	renderSchedules,
} from "@piw/views/internal";
import type { StandingOptions } from "../controllers/terms.ts";
import type { ResourceRef } from "../operations/resources.ts";
import { didYouMean, usageError } from "../project/errors.ts";
import {
	type Argument,
	type Command,
	type CommandContext,
	type CommandResult,
	type Flag,
	type Flags,
	ok,
} from "../syntax/command.ts";
import {
	AGENT_FLAGS,
	BUDGET_FLAGS,
	readBudget,
	readInput,
	readJson,
	readRunOptions,
	refuseFlags,
	textFlag,
	YES,
} from "../syntax/flags.ts";

// The commands for work that goes on by itself.

interface Action {
	/** Its arguments, which are the command's first ones. Those in angle brackets are required. */
	words: string[];
	help: string;
	flags?: readonly Flag[];
	run(context: CommandContext): Promise<CommandResult>;
}

const TERMS_FLAGS: readonly Flag[] = [
	...BUDGET_FLAGS,
	{ name: "daily-budget-usd", value: "N", help: "The most dollars for all of one day's runs" },
	{ name: "daily-budget-tokens", value: "N", help: "The most tokens for all of one day's runs" },
	{
		name: "time-zone",
		value: "ZONE",
		help: "Such as Europe/Berlin (the default is this machine's)",
	},
	...AGENT_FLAGS,
	YES,
];

function readTerms(flags: Flags): StandingOptions {
	const { detach: _, ...options } = readRunOptions(flags);
	const dailyBudget = readBudget(flags, "daily-budget");
	const timeZone = textFlag(flags, "time-zone");
	return { ...options, dailyBudget, timeZone };
}

/** A command whose first word chooses what it does. With none, it lists. */
function withActions(
	name: string,
	summary: string,
	rest: readonly Argument[],
	actions: Record<string, Action>,
): Command {
	const all = Object.entries(actions);
	const flags = all.flatMap(([, action]) => action.flags ?? []);
	const completes = all.map(([label, { help }]) => ({ label, description: help }));
	return {
		name,
		summary,
		arguments: [{ name: "action", completes }, ...rest].map((each) => ({
			...each,
			optional: true,
		})),
		flags,
		forms: all.map(([verb, { words, help }]) => [[name, verb, ...words].join(" "), help]),
		async run(context) {
			const { args, style } = context;
			const verb = args.action ?? "list";
			const action = Object.hasOwn(actions, verb) ? actions[verb] : undefined;
			if (!action) {
				const verbs = Object.keys(actions);
				const hint = (await didYouMean(verb, verbs)) || ` Choose from ${verbs.join(", ")}.`;
				throw usageError(`${style.commandPrefix} ${name} cannot "${verb.slice(0, 80)}".${hint}`);
			}
			const usage = `Usage: ${[style.commandPrefix, name, verb, ...action.words].join(" ")}`;
			for (const [index, argument] of rest.entries()) {
				const [word, given] = [action.words[index], args[argument.name]];
				if (!word && given !== undefined) throw usageError(`Too many arguments. ${usage}`);
				if (word?.startsWith("<") && !given?.trim()) {
					throw usageError(`The ${argument.name} is missing. ${usage}`);
				}
			}
			const idle = flags.filter((flag) => !action.flags?.includes(flag)).map((flag) => flag.name);
			refuseFlags(context.flags, idle, `with ${verb}`);
			return action.run(context);
		},
	};
}

/** Says so if nothing will carry the work out. An open Pi begins to host once the command is done. */
function shown(
	{ style, caller }: CommandContext,
	data: { host: Hosting | null },
	text: string,
	needsHost = true,
): CommandResult {
	const willHost = caller.pi !== undefined && caller.confirm !== undefined;
	const notice = needsHost && !willHost && hostingNotice(data.host, style);
	return ok(data, notice ? `${text}\n\n${notice}` : text);
}

async function remove(context: CommandContext, ref: ResourceRef): Promise<CommandResult> {
	const { operations, flags, style } = context;
	const result = await operations.deleteResource({ ...ref, force: flags.force === true });
	const name = safeLine(`${result.controller} ${result.key}`);
	const lines = [
		result.deleted
			? `Removed ${name}.`
			: `${name} goes once its controller has cleaned up. To skip that, add --force.`,
		...result.running.map((id) => `Its run goes on. To stop it: ${style.commandPrefix} stop ${id}`),
	];
	return shown(context, result, lines.join("\n"), !result.deleted);
}

const refOf = ({ args }: CommandContext): ResourceRef => ({
	controller: args.name as string,
	key: args.key as string,
});

export const controller: Command = withActions(
	"controller",
	"List, get, apply, reconcile or delete the resources of controllers",
	[{ name: "name" }, { name: "key" }, { name: "json", rest: true }],
	{
		list: {
			words: [],
			help: "List the resources, with their conditions",
			async run(context) {
				const data = await context.operations.listResources();
				const text = renderResources(data, context.style);
				return shown(context, data, text, data.resources.length > 0);
			},
		},
		get: {
			words: ["<name>", "<key>"],
			help: "Show a resource, with its runs, effects and events",
			async run(context) {
				const data = await context.operations.getResource(refOf(context));
				return shown(context, data, renderResource(data, context.style));
			},
		},
		apply: {
			words: ["<name>", "<key>", "<json>"],
			help: "Create a resource, or replace its spec",
			flags: TERMS_FLAGS,
			async run(context) {
				const { operations, args, flags, style } = context;
				const spec = readJson(args.json as string, "The spec");
				const data = await operations.applyResource({
					...refOf(context),
					spec,
					...readTerms(flags),
				});
				return shown(context, data, renderResource(data, style, "Applied"));
			},
		},
		reconcile: {
			words: ["<name>", "<key>"],
			help: "Queue a resource now, and approve its code as it is",
			async run(context) {
				const data = await context.operations.reconcileResource(refOf(context));
				return shown(context, data, renderResource(data, context.style, "Queued"));
			},
		},
		delete: {
			words: ["<name>", "<key>"],
			help: "Remove a resource, once its controller has cleaned up",
			flags: [{ name: "force", help: "Delete without waiting for the controller" }],
			run: (context) => remove(context, refOf(context)),
		},
	},
);

export const schedule: Command = withActions(
	"schedule",
	"Add, list or remove the workflows that run at set times",
	[{ name: "name" }, { name: "workflow", completes: "workflow" }, { name: "task", rest: true }],
	{
		add: {
			words: ["<name>", "<workflow>", "[task]"],
			help: "Add a schedule, or replace the one of that name",
			flags: [
				{ name: "cron", value: "EXPR", help: 'When to run, such as "0 3 * * *"' },
				{ name: "every", value: "DURATION", help: "How often to run, such as 2h" },
				{ name: "input-json", value: "JSON", help: "The workflow's input" },
				...TERMS_FLAGS,
			],
			async run(context) {
				const { operations, args, flags, style } = context;
				const data = await operations.addSchedule({
					name: args.name as string,
					workflow: args.workflow as string,
					task: args.task,
					input: readInput(flags),
					cron: textFlag(flags, "cron"),
					every: textFlag(flags, "every"),
					...readTerms(flags),
				});
				const text = renderSchedule(data, style, data.replaced ? "Replaced" : "Added");
				return shown(context, data, text);
			},
		},
		list: {
			words: [],
			help: "Show each schedule's next time and last result",
			async run(context) {
				const data = await context.operations.listSchedules();
				const text = renderSchedules(data.schedules, context.style);
				return shown(context, data, text, data.schedules.length > 0);
			},
		},
		remove: {
			words: ["<name>"],
			help: "Remove a schedule, and keep its runs",
			run: (context) =>
				remove(context, { controller: "schedule", key: context.args.name as string }),
		},
	},
);
