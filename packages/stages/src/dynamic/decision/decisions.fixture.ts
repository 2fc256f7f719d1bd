export const decide = (round, status, ...nextActions) => ({
	schema: "dynamic-decision-v1",
	decisionId: `r${round}`,
	round,
	phase: "round",
	status,
	nextActions,
});

export const work = (id, more = {}) => ({
	type: "add_work_item",
	actionId: `add-${id}`,
	workItemId: id,
	prompt: `Find ${id}.`,
	...more,
});
export const verify = (id) => ({
	type: "verify",
	actionId: `check-${id}`,
	targetFindingId: id,
	prompt: "Doubt it.",
});
export const synthesize = { type: "synthesize", actionId: "answer" };
export const stop = {
	type: "stop",
	actionId: "stop",
	reason: "There is no key.",
	caveats: ["Untried."],
};
