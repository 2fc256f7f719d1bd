export const meta = {
	name: "implement",
	description: "Plans a change, builds its parts side by side, then tests and reviews it.",
	phases: [
		{ title: "Baseline" },
		{ title: "Plan" },
		{ title: "Build" },
		{ title: "Test" },
		{ title: "Triage" },
		{ title: "Fix" },
		{ title: "Review" },
	],
};

const input = typeof args === "string" ? { task: args } : (args ?? {});
const { task } = input;
const baseline = await workflow("builtin:lib/baseline.js", { input, ownKeys: [] });

const text = { type: "string" };
const listOf = (items, more) => ({ type: "array", items, ...more });
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const PART = object({ name: text, work: text, files: listOf(text), needs: listOf(text) });
const PLAN = object({ summary: text, parts: listOf(PART, { minItems: 1, maxItems: 12 }) });
const BUILT = object({ summary: text, finished: { type: "boolean" } });

/** Puts each part after those that it needs, or shares a file with, and gives it a name of its own. */
function inOrder(given) {
	const [parts, waiting] = [[], [...given]];
	while (waiting.length > 0) {
		const isFree = (part) =>
			!waiting.some((other) => other !== part && part.needs.includes(other.name));
		const [part] = waiting.splice(Math.max(0, waiting.findIndex(isFree)), 1);
		const before = parts.filter(
			({ name, files }) =>
				part.needs.includes(name) || files.some((file) => part.files.includes(file)),
		);
		const label = `${parts.length + 1}-${part.name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}`;
		parts.push({ ...part, label, from: before.map((other) => other.label) });
	}
	return parts;
}

function show({ summary, parts }) {
	const lines = inOrder(parts).map(({ label, work, files, from }) => {
		const after = from.length > 0 ? `, after ${from.join(" and ")}` : "";
		return `${label} (${files.join(", ")})${after}:\n${work}`;
	});
	return [summary, ...lines].join("\n\n");
}

phase("Plan");
let plan = await agent(
	`Plan this change:\n${task}

Read the code that it touches, and its tests. Then split the work into as few parts as make sense; a small change is one part. Separate agents build the parts at the same time, and each sees only the task and this plan. So settle here every name and signature that parts share. Give each part its own files, and the tests for its work. In "needs", name the parts whose code it cannot be written without.`,
	{ label: "plan", agentType: "Plan", schema: PLAN },
);
const APPROVAL =
	/^\s*((y|yes|yep|ok|okay|sure|lgtm|looks good|go|go ahead|approved?|(do|build) it|please|thanks)\b[\s,.!]*)+$/i;
const amendments = [];
for (;;) {
	if (!plan) throw "No plan was made.";
	const answer = await checkpoint(
		`${show(plan)}\n\nBuild this? Answer yes or no, or say what to change.`,
		{
			label: "approve",
			choices: ["yes", "no"],
			allowOther: true,
		},
	);
	if (answer === null || /^\s*(n|no)\W*$/i.test(answer))
		throw "The plan was not approved, so nothing was built. To be asked again, rerun with: --from approve";
	if (APPROVAL.test(answer)) break;
	amendments.push(answer);
	plan = await agent(`The person wants this changed:\n${answer}\n\nGive the whole plan again.`, {
		resume: "plan",
		schema: PLAN,
	});
}
const brief = [
	`The task:\n${task}`,
	...amendments.map((one) => `The person added:\n${one}`),
	`The approved plan:\n${show(plan)}`,
].join("\n\n");

phase("Build");
const parts = inOrder(plan.parts);
const labels = parts.map(({ label }) => label);
const builds = new Map();
/** Gives why the part was not built, if it was not. */
async function build({ label, from }) {
	const faults = await Promise.all(from.map((other) => builds.get(other)));
	if (faults.some(Boolean)) return `${label} needs a part that was not built.`;
	const built = await agent(
		`${brief}\n\nBuild part ${label}, and only that. Run the tests that bear on it; the whole suite runs later. In "summary", say in one sentence what you did, or why you could not finish.`,
		{ label, agentType: "editor", from, schema: BUILT },
	);
	if (built?.finished || baseline.dryRun) return undefined;
	return `${label} was not finished. ${built?.summary ?? ""}`.trim();
}
for (const part of parts) builds.set(part.label, build(part));
const faults = (await Promise.all(builds.values())).filter(Boolean);
if (faults.length > 0) throw faults.join(" ");

const about = parts.map(({ label, files }) => ({ label, about: files.join(", ") }));
const FINDING = object({ part: { enum: labels }, problem: text, blocking: { type: "boolean" } });
for (let round = 0; ; round++) {
	const { verdict, changedFiles, stillFailing } = await workflow("builtin:lib/fix.js", {
		baseline,
		parts: about,
	});
	if (changedFiles.length === 0 && !baseline.dryRun) throw "The agents changed no file.";

	const review = await agent(
		`${brief}

Others have built this, and the project's tests show no new failure. Review their diff, with the code around it. Look for what the task asks and the diff lacks, for faults that no test would show, and for tests that were weakened, skipped or removed. Give the file and line of each problem, and the part that should put it right. A finding is blocking only if the change is wrong or incomplete with it.`,
		{
			label: "review",
			phase: "Review",
			agentType: "Explore",
			from: labels,
			diff: true,
			hint: [verdict, ...stillFailing.slice(0, 30)].join("\n- "),
			schema: object({ findings: listOf(FINDING) }),
		},
	);
	if (!review) throw "The change was not reviewed.";
	const blocking = review.findings.filter((one) => one.blocking && !baseline.dryRun);
	if (blocking.length === 0) {
		const remarks = review.findings.map(({ problem }) => problem);
		return {
			summary: `${plan.summary} ${verdict} The review found nothing that blocks it.`,
			changedFiles,
			remarks,
			stillFailing,
		};
	}
	if (round === baseline.maxRounds) {
		throw `The review still objects: ${blocking.map(({ problem }) => problem).join(" ")}`;
	}
	for (const label of labels) {
		const own = blocking.flatMap(({ part, problem }) => (part === label ? `- ${problem}` : []));
		if (own.length === 0) continue;
		const fixed = await agent(
			`A reviewer of the whole change objects to your part:\n${own.join("\n")}\n\nPut right what is wrong. Where the reviewer is mistaken, make the code show why.`,
			{ resume: label, from: labels, phase: "Fix", schema: BUILT },
		);
		if (!fixed) throw `The agent of ${label} did not finish its fix.`;
	}
}
