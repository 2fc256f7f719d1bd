import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isJsonObject, type JsonObject } from "@piw/engine";
import { WORKER_NAMES } from "@piw/workers";
import * as v from "valibot";
import { didYouMean, HostError } from "./errors.ts";
import { type Folders, shownPath } from "./folders.ts";

const text = v.string("must be a string");
const flag = v.boolean("must be true or false");
const cap = v.pipe(v.number("must be a number"), v.gtValue(0, "must be above zero"));
const whole = v.pipe(cap, v.integer("must be a whole number"));

/** The most tasks that a run with runners has at work. */
export const MAX_WIDTH = 1_000;

const settingsShape = v.partial(
	v.object({
		$schema: text,
		worker: v.picklist(WORKER_NAMES, `must be one of ${WORKER_NAMES.join(", ")}`),
		budgetUsd: cap,
		budgetTokens: cap,
		defaultBudget: cap,
		maxTurns: whole,
		modelAliases: v.record(
			text,
			v.pipe(text, v.nonEmpty("must name a model")),
			"must map names to models",
		),
		notify: v.string("must be a command, as one string"),
		scrollUpKey: text,
		scrollDownKey: text,
		allowPrivateHosts: v.array(text, "must be a list of hosts"),
		trustCustomFetch: flag,
		writable: v.array(text, "must be a list of paths"),
		unconfined: flag,
		passEnv: v.array(text, "must be a list of variable names"),
		runners: v.strictObject(
			{
				databaseUrl: v.optional(v.pipe(text, v.nonEmpty("must not be empty"))),
				maxConcurrency: v.optional(
					v.pipe(whole, v.maxValue(MAX_WIDTH, `must be at most ${MAX_WIDTH}`)),
				),
			},
			"must be an object with no other keys than databaseUrl and maxConcurrency",
		),
	}),
);

export type Settings = v.InferOutput<typeof settingsShape>;

const USER_ONLY = [
	"defaultBudget",
	"notify",
	"allowPrivateHosts",
	"trustCustomFetch",
	"writable",
	"unconfined",
	"passEnv",
	"runners",
] as const;

function invalid(file: string, problem: string): HostError {
	return new HostError("invalid_settings", `${file}: ${problem}`);
}

async function readObject(path: string, file: string): Promise<JsonObject> {
	const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
		if (code === "ENOENT" || code === "ENOTDIR") return undefined;
		throw invalid(file, `cannot be read (${code}).`);
	});
	const source = new TextDecoder().decode(bytes);
	if (source.trim() === "") return {};
	if (source.includes("\0")) throw invalid(file, "is UTF-16. Save it as UTF-8.");
	let value: unknown;
	try {
		value = JSON.parse(source);
	} catch (error) {
		const place = /line \d+ column \d+/.exec(String(error));
		const where = place ? ` at ${place[0]}` : "";
		throw invalid(file, `is not JSON${where}. Look for a comment, a last comma or curly quotes.`);
	}
	if (!isJsonObject(value)) throw invalid(file, "must hold a JSON object.");
	return value;
}

async function readSettingsFile(path: string, file: string): Promise<Settings> {
	const value = await readObject(path, file);
	const known = Object.keys(settingsShape.entries);
	const unknown = Object.keys(value).find((key) => !known.includes(key));
	if (unknown !== undefined) {
		const hint = (await didYouMean(unknown, known)) || ` Choose from ${known.slice(1).join(", ")}.`;
		throw invalid(file, `there is no setting "${unknown.slice(0, 80)}".${hint}`);
	}
	const result = v.safeParse(settingsShape, value);
	if (result.success) return result.output;
	throw invalid(file, `${v.getDotPath(result.issues[0])} ${result.issues[0].message}.`);
}

/** The project's settings over the user's. */
export async function readSettings(
	folders: Folders,
	warn?: (message: string) => void,
): Promise<Settings> {
	const userFile = join(folders.agentDir, "piw.json");
	const user = await readSettingsFile(userFile, userFile);
	if (folders.ignoreProject) return user;
	const path = join(folders.cwd, ".pi", "piw.json");
	const own = await readSettingsFile(path, shownPath(folders, path));
	for (const key of USER_ONLY) {
		if (own[key] === undefined) continue;
		warn?.(`${shownPath(folders, path)}: ${key} is ignored. It counts only in ${userFile}.`);
		delete own[key];
	}
	const modelAliases = user.modelAliases && { ...user.modelAliases, ...own.modelAliases };
	return { ...user, ...own, ...(modelAliases && { modelAliases }) };
}
