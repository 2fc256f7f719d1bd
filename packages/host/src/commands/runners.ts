import { availableParallelism, hostname } from "node:os";
import { safeLine } from "@piw/views";
import { columns, plural } from "@piw/views/internal";
import { usageError } from "../project/errors.ts";
import { type Command, type Flag, ok } from "../syntax/command.ts";
import { listFlag, readNumber, refuseFlags, textFlag } from "../syntax/flags.ts";

const MAX_SLOTS = 1_000;
const MAX_LABELS = 16;

const DATABASE_URL: Flag = {
	name: "database-url",
	value: "URL",
	help: "The runners' PostgreSQL database (PIW_RUNNERS_URL, or your settings)",
};

function readName(text: string, flag: string): string {
	if (/^[\w.-]{1,63}$/.test(text)) return text;
	throw usageError(`${flag} takes up to 63 letters, digits and _ . - signs, such as gpu.`);
}

function readLabels(given: string[]): string[] {
	const labels = [...new Set(given.map((label) => readName(label, "--label").toLowerCase()))];
	if (labels.includes("local")) throw usageError('--label: "local" stands for no runner at all.');
	if (labels.length > MAX_LABELS) throw usageError(`A runner has at most ${MAX_LABELS} labels.`);
	return labels;
}

export const runner: Command = {
	name: "runner",
	summary: "Do the work of other machines' agents on this one",
	flags: [
		DATABASE_URL,
		{ name: "slots", value: "N", help: "How many tasks it takes at once (one for each core)" },
		{ name: "label", value: "LABEL", repeats: true, help: "Also take tasks with this runsOn" },
		{ name: "name", value: "NAME", help: "What it is called (the host's name and a number)" },
		{ name: "unconfined", help: "Run commands with no sandbox" },
	],
	async run({ operations, flags }) {
		refuseFlags(flags, ["json"], "on a runner");
		const given = textFlag(flags, "name");
		const name =
			given === undefined
				? `${hostname().split(".")[0]}-${process.pid}`
				: readName(given, "--name");
		const slots =
			readNumber(textFlag(flags, "slots"), "--slots", { max: MAX_SLOTS }) ?? availableParallelism();
		const labels = readLabels(listFlag(flags, "label"));
		const { database, done } = await operations.becomeRunner({
			...{ name, slots, labels },
			databaseUrl: textFlag(flags, "database-url"),
			unconfined: flags.unconfined === true,
		});
		async function* lines(): AsyncIterable<string> {
			const labelled = labels.length > 0 ? `, labelled ${labels.join(", ")}` : "";
			yield safeLine(
				`Runner ${name} is ready at ${database}, with ${plural(slots, "slot")}${labelled}.`,
				2000,
			);
			await done;
		}
		return { ...ok({ name }, ""), lines: lines(), endsOnSignal: true };
	},
};

export const runners: Command = {
	name: "runners",
	summary: "List the runners, with their slots and load",
	flags: [DATABASE_URL],
	async run({ operations, flags }) {
		const fleet = await operations.listRunners(textFlag(flags, "database-url"));
		const rows = fleet.runners.map(({ name, load, slots, labels, state, unconfined }) =>
			[
				name,
				`${load} of ${slots}`,
				unconfined ? `${state}, unconfined` : state,
				labels.join(", "),
			].map((cell) => safeLine(cell)),
		);
		const lines =
			rows.length > 0
				? columns([["RUNNER", "SLOTS IN USE", "STATE", "LABELS"], ...rows])
				: ["No runner is connected. To start one: piw runner"];
		if (fleet.waiting > 0) lines.push("", `${plural(fleet.waiting, "task")} waiting for a runner.`);
		return ok(fleet, lines.join("\n"));
	},
};
