import type { Budget } from "@piw/engine/internal";
import { askPerson } from "./consent.ts";
import { type Context, settingsOf } from "./context.ts";
import type { Settings } from "./settings.ts";

const DEFAULT_USD = 10;
/** What a dollar of the default stands for, on a model that has no price. */
export const TOKENS_PER_USD = 500_000;

/** Only a person raises a budget, so a model that asks for more than `allowed` needs their yes. */
export async function requireWithin(
	context: Context,
	asked: Budget | undefined,
	allowed: Budget | undefined,
	verb: string,
): Promise<void> {
	if (context.caller.by === "person") return;
	const most = { usd: allowed?.usd, tokens: allowed?.tokens ?? allowed?.unpricedTokens };
	const flags = (["usd", "tokens"] as const).flatMap((unit) =>
		(asked?.[unit] ?? 0) > (most[unit] ?? Number.POSITIVE_INFINITY)
			? `--budget-${unit} ${asked?.[unit]}`
			: [],
	);
	if (flags.length === 0) return;
	const message = `The model asks for a higher budget than it may set: ${flags.join(" ")}.`;
	const command = `${context.project.commandPrefix} ${verb} ${flags.join(" ")}`;
	await askPerson(context, { title: "Raise the budget?", message }, command);
}

/** A rerun's spending starts from zero, so that of a run which its budget stopped is a raise too. */
export async function requireNoTopUp(context: Context, runId: string): Promise<void> {
	const { project, caller } = context;
	if (caller.by === "person") return;
	// A stop or a cancel replaces the run's reason, and leaves its events.
	const last = project.engine.runs
		.events(runId)
		.findLast(({ type }) => type === "run_paused" || type === "run_resumed");
	if (last?.payload.code !== "budget") return;
	const message = `Run ${runId} has reached its budget, and a rerun would spend a new one.`;
	const command = `${project.commandPrefix} rerun ${runId}`;
	await askPerson(context, { title: "Spend another budget?", message }, command);
}

/** A run's caps, without the one in tokens that stands in for dollars on a model with no price. */
export function capsOf({ usd, tokens, cacheReads }: Budget = {}): Budget {
	return { usd, tokens: cacheReads === undefined ? tokens : undefined };
}

/**
 * The cap of a new run. `earlier` is that of the run which it repeats. Where no person starts it,
 * the project's settings can only lower the user's cap, since a model or a clone may have made them.
 */
export async function budgetFor(
	context: Context,
	settings: Settings,
	asked: Budget = {},
	earlier: Budget = {},
): Promise<Budget | undefined> {
	const { project, caller } = context;
	const isPersons = caller.by === "person";
	const own = isPersons
		? settings
		: await settingsOf({ ...context, project: { ...project, ignoreProject: true } });
	const before = capsOf(earlier);
	const set = { usd: before.usd ?? own.budgetUsd, tokens: before.tokens ?? own.budgetTokens };
	const usesDefault = !isPersons && (set.usd ?? set.tokens) === undefined;
	const { defaultBudget = DEFAULT_USD } = own;
	const most = usesDefault ? { usd: defaultBudget, tokens: defaultBudget * TOKENS_PER_USD } : set;
	const lowered = (cap: number | undefined, unit: keyof typeof most): number | undefined =>
		before[unit] ?? (cap && Math.min(cap, most[unit] ?? cap));
	const standing = {
		usd: lowered(settings.budgetUsd, "usd") ?? most.usd,
		tokens: lowered(settings.budgetTokens, "tokens"),
	};
	const allowed = { ...standing, unpricedTokens: most.tokens };
	await requireWithin(context, asked, allowed, "run <workflow>");
	const usd = asked.usd ?? standing.usd;
	const tokens = asked.tokens ?? standing.tokens;
	const unpricedTokens = usesDefault
		? Math.ceil((usd as number) * TOKENS_PER_USD)
		: earlier.unpricedTokens;
	const caps = Object.entries({ usd, tokens, unpricedTokens }).filter(
		([, cap]) => cap !== undefined,
	);
	return caps.length > 0 ? Object.fromEntries(caps) : undefined;
}
