import type { Budget } from "@piw/engine/internal";
import { askPerson } from "./consent.ts";
import type { Context } from "./context.ts";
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
	const flags = (["usd", "tokens"] as const).flatMap((unit) =>
		(asked?.[unit] ?? 0) > (allowed?.[unit] ?? Number.POSITIVE_INFINITY)
			? `--budget-${unit} ${asked?.[unit]}`
			: [],
	);
	if (flags.length === 0) return;
	const message = `The model asks for a higher budget than it may set: ${flags.join(" ")}.`;
	const command = `${context.project.commandPrefix} ${verb} ${flags.join(" ")}`;
	await askPerson(context, { title: "Raise the budget?", message }, command);
}

/** The cap of a new run. `earlier` is that of the run which it repeats. */
export async function budgetFor(
	context: Context,
	{ budgetUsd, budgetTokens, defaultBudget = DEFAULT_USD }: Settings,
	asked: Budget = {},
	earlier: Budget = {},
): Promise<Budget | undefined> {
	const ownTokens = earlier.cacheReads === undefined ? earlier.tokens : undefined;
	const set = { usd: earlier.usd ?? budgetUsd, tokens: ownTokens ?? budgetTokens };
	const isModels = context.caller.by !== "person";
	const usesDefault = isModels && (set.usd ?? set.tokens) === undefined;
	const standing = usesDefault
		? { usd: defaultBudget, tokens: defaultBudget * TOKENS_PER_USD }
		: set;
	await requireWithin(context, asked, standing, "run <workflow>");
	const usd = asked.usd ?? standing.usd;
	const tokens = asked.tokens ?? set.tokens;
	const unpricedTokens = usesDefault
		? Math.ceil((usd as number) * TOKENS_PER_USD)
		: earlier.unpricedTokens;
	const caps = Object.entries({ usd, tokens, unpricedTokens }).filter(
		([, cap]) => cap !== undefined,
	);
	return caps.length > 0 ? Object.fromEntries(caps) : undefined;
}
