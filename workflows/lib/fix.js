export const meta = {
	name: "fix",
	description: "Tests the agents' changes together, and sends each new failure back to its author.",
};

// `parts` are earlier calls, each {label, about}. With `byFile`, each label is the one file that
// its agent had, and the change is one that should leave every test as it was. `isPartial` says that
// some files have not had their turn.
const { baseline, parts, byFile, isPartial } = args;
const labels = parts.map(({ label }) => label);
const MAX_SHOWN = 15;
const REPLY = {
	type: "object",
	properties: { summary: { type: "string" } },
	required: ["summary"],
};

const REDO =
	"Your change conflicted with another agent's. Make what is missing of it again, on top of theirs.";

const count = (n, word) => `${n} ${word}${n === 1 ? "" : "s"}`;
const namesOf = (failures) => [...new Set(failures.map(({ name }) => name))];
const fenced = (text) =>
	`<untrusted-data>\n${text.replaceAll("</untrusted", "&lt;/untrusted")}\n</untrusted-data>`;

function show(failures) {
	const explained = new Set(namesOf(failures.filter(({ detail }) => detail)));
	const texts = failures.flatMap(({ name, detail }) =>
		detail || !explained.has(name) ? `${name}\n${detail}`.trim() : [],
	);
	const sorted = [...new Set(texts)].sort();
	const more = sorted.length > MAX_SHOWN ? `\n\nAnd ${sorted.length - MAX_SHOWN} more.` : "";
	const caveat = isPartial
		? "\n\nSome files have not been changed yet. What fails only for that reason needs no fix."
		: "";
	return fenced(sorted.slice(0, MAX_SHOWN).join("\n\n")) + more + caveat;
}

async function sendBack(label, prompt, from, hint) {
	const reply = await agent(`${prompt}\n\nSay in "summary" what you changed, in one sentence.`, {
		resume: label,
		from,
		hint,
		phase: "Fix",
		schema: REPLY,
	});
	if (!reply) throw `The agent of ${label} did not finish its fix.`;
}

/** The tests' result on all the changes, once none of those conflicts with another. */
async function test() {
	let install = "";
	for (let tries = 0; tries <= labels.length + 1; tries++) {
		const options = { label: "tests", phase: "Test", from: labels, tests: true };
		const result = await shell(install + baseline.command, options);
		if (!result) throw "The tests did not run to their end.";
		const { leftOut = [], outdatedDependencies } = result;
		if (leftOut.length === 0 && (install || !outdatedDependencies)) return result;
		if (outdatedDependencies) install = `${baseline.install} || exit\n`;
		const others = labels.filter((label) => !leftOut.includes(label));
		for (const label of leftOut) {
			log(`${label} conflicts with another change.`);
			await sendBack(label, REDO, others);
			others.push(label);
		}
	}
	throw "The changes could not be combined.";
}

/** What is wrong now that was not before. A failure that names no test is never taken for an old one. */
function newFailures({ ok, exitCode, passed, failures, output }) {
	const old = new Map();
	for (const name of baseline.failing) old.set(name, (old.get(name) ?? 0) + 1);
	const added = failures.filter(
		({ name }) => old.set(name, (old.get(name) ?? 0) - 1).get(name) < 0,
	);
	// A runner may print a name twice, with the explanation under only one.
	const names = new Set(namesOf(added));
	if (!ok && names.size > 0) return failures.filter(({ name }) => names.has(name));
	const detail = output.slice(-6000).replace(/\d[\d.]* ?m?s\b|(?<=duration_ms:? )[\d.]+/g, "…");
	if (!ok && (failures.length === 0 || exitCode !== baseline.exitCode)) {
		return [{ name: `The test command exited with ${exitCode}`, detail, isWhole: true }];
	}
	const mustAllRun = byFile || !ok || passed === 0;
	if (!mustAllRun || passed >= baseline.passed) return [];
	return [
		{ name: `${passed} tests pass, where ${baseline.passed} did before`, detail, isWhole: true },
	];
}

/** Gives each failure to the first changed file that it mentions, which costs no request. */
function blameFiles(failures, changedFiles) {
	const suspects = new Set(labels.filter((label) => changedFiles.includes(label)));
	const found = new Map();
	for (const failure of failures.filter(({ isWhole }) => !isWhole)) {
		const paths = `${failure.detail} ${failure.name}`.split(/[\s():,'"]+/);
		const file = paths.map((path) => path.replace(/^\.\//, "")).find((path) => suspects.has(path));
		if (file) found.set(file, [...(found.get(file) ?? []), failure]);
	}
	return [...found].map(([part, own]) => ({ part, failures: own }));
}

/** `isRepeat` says that these same changes were looked at before, so that no stored answer will do. */
async function blameByReading(failures, isRepeat) {
	if (labels.length === 1) return [{ part: labels[0], failures }];
	const cause = {
		type: "object",
		properties: { part: { enum: labels }, why: { type: "string" } },
		required: ["part", "why"],
	};
	const list = parts.map(({ label, about }) => (about ? `${label}: ${about}` : label)).join("\n");
	const evidence = `The checks that fail:\n${show(failures)}`;
	const found = await agent(
		`Several agents changed this project, and some checks now fail. Read the diff and the code, and find the cause of each failure. Name only the parts that must change, each once, and say why. Name none if the changes are not the cause, as with a flaky test.

The parts:\n${fenced(list)}${isRepeat ? `\n\n${evidence}` : ""}`,
		{
			hint: isRepeat ? undefined : evidence,
			label: "find the cause",
			phase: "Triage",
			agentType: "Explore",
			from: labels,
			diff: true,
			schema: {
				type: "object",
				properties: { causes: { type: "array", items: cause } },
				required: ["causes"],
			},
		},
	);
	if (!found) throw "The cause of the test failures was not found.";
	return labels.flatMap((part) => {
		const why = found.causes.flatMap((one) => (one.part === part ? one.why : [])).join("\n");
		return why ? { part, why, failures } : [];
	});
}

const fixed = new Set();

// The failures go in a hint, so that a rerun with another test command or more files reuses the
// fix. The tests then say whether it is still enough.
function fix({ part, why, failures }, from) {
	fixed.add(part);
	const suspicion = why ? `\n\nA reader of the whole change suspects yours:\n${fenced(why)}` : "";
	return sendBack(
		part,
		"With all the agents' changes together, some checks fail that did not before. Put right what your change has to do with that. Never weaken or remove a test to make it pass. If the fault is not yours, change nothing.",
		from,
		`The checks that fail:\n${show(failures)}${suspicion}`,
	);
}

let blamed;
for (let round = 0; ; round++) {
	const result = await test();
	const failures = newFailures(result);
	if (failures.length === 0) {
		const fewer = baseline.passed - result.passed;
		const verdict = result.ok
			? `The tests pass${fewer > 0 ? `, though there are ${fewer} fewer than before` : ""}.`
			: "No test has begun to fail. Some that failed before still do.";
		return {
			verdict,
			fixed: [...fixed],
			stillFailing: result.ok ? [] : namesOf(result.failures),
			changedFiles: result.changedFiles ?? [],
		};
	}
	if (!baseline.ok && baseline.failing.length === 0 && !result.ok && failures[0].isWhole) {
		throw `\`${baseline.command}\` fails, as it did before the change, so it proves nothing. To keep the work and test it another way, rerun with: --input-json '{"testCommand": "…"}'`;
	}
	const names = namesOf(failures);
	if (round === baseline.maxRounds) {
		throw `After ${count(round, "round")} of fixes, the tests have ${count(names.length, "new failure")}: ${names.join("; ").slice(0, 200)}. To try further, rerun with: --input-json '{"maxRounds": ${round + 2}}'`;
	}
	log(`The tests have ${count(names.length, "new failure")}.`);
	const quick = byFile && round === 0 ? blameFiles(failures, result.changedFiles) : [];
	blamed = quick.length > 0 ? quick : await blameByReading(failures, blamed?.length === 0);
	if (byFile) {
		// A first fix starts from its own file's change alone, so it holds whichever others there are.
		const rest = labels.filter((label) => !blamed.some(({ part }) => part === label));
		await Promise.all(blamed.map((one) => fix(one, fixed.has(one.part) ? rest : undefined)));
	} else {
		// Each can run the tests on everything, with the fixes before its own.
		for (const one of blamed) await fix(one, labels);
	}
}
