export const meta = {
	name: "migrate",
	description: "Makes one kind of change in many files, tests it, and has each failure fixed.",
	phases: [
		{ title: "List" },
		{ title: "Baseline" },
		{ title: "Edit" },
		{ title: "Test" },
		{ title: "Triage" },
		{ title: "Fix" },
	],
};

const MAX_FILES = 1000;
const input = typeof args === "string" ? { task: args } : (args ?? {});
const { task, containing = "" } = input;
const paths = [input.paths ?? "."].flat();
if (input.paths === undefined && containing === "") {
	throw `Say which files to change, as in --input-json '{"paths": ["src"], "containing": "oldLog"}'`;
}
if (paths.length === 0 || [containing, ...paths].some((one) => typeof one !== "string")) {
	throw "paths must be a list of files, folders or wildcards, and containing a string.";
}
if (containing.includes("\n")) throw "containing must be one line.";

// Git lists the files, because a model would miss some of 300.
phase("List");
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const where = `-- ${paths.map(quoted).join(" ")}`;
const patterns = ["NFC", "NFD"].map((form) => `-e ${quoted(containing.normalize(form))}`).join(" ");
// git grep exits with 1 when nothing matches.
const search = (among) =>
	`git grep ${among} --no-full-name -Ilz -F ${patterns} ${where} 2>/dev/null || [ $? = 1 ] || exit`;
// This check does not look into submodules, so a path that fails it is looked for there.
const mustMatch = "git ls-files -co --exclude-standard --error-unmatch";
const listed = await shell(
	[
		`${mustMatch} ${where} >/dev/null 2>&1 || for path in ${paths.map(quoted).join(" ")}; do`,
		`git ls-files --recurse-submodules -- "$path" | grep -q . || ${mustMatch} -- "$path" >/dev/null || exit`,
		"done",
		search("--recurse-submodules"),
		search("--no-recurse-submodules --untracked"),
	].join("\n"),
	{ label: "list the files", maxOutputChars: 10_000_000 },
);
if (!listed?.ok) throw `The files could not be listed. ${listed?.output.split("\n")[0] ?? ""}`;
const files = listed.dryRun
	? ["sample.js"]
	: [...new Set(listed.output.split("\0"))].filter(Boolean).sort();
if (files.length === 0) throw "No text file matches paths and containing.";
if (files.length > MAX_FILES) {
	throw `${files.length} files match, and the limit is ${MAX_FILES}. Take a folder at a time.`;
}
log(`Files to change: ${files.length}`);

const baseline = await workflow("builtin:lib/baseline.js", {
	input,
	ownKeys: ["paths", "containing"],
});

phase("Edit");
const schema = {
	type: "object",
	properties: {
		outcome: { enum: ["changed", "unchanged", "needs_human"] },
		summary: { type: "string", description: "One sentence, for a reviewer." },
	},
	required: ["outcome", "summary"],
};
const replies = await pipeline(files, async (file) => {
	const options = { label: file, agentType: "migrator", isolation: "worktree", schema };
	const reply = await agent(`The task:\n${task}\n\nYour file: ${file}`, options);
	return reply && { ...reply, file };
});
const edits = replies.filter(Boolean);
if (edits.length === 0) throw "No file's agent finished.";

const notDone = files.length - edits.length;
const parts = edits.map(({ file }) => ({ label: file }));
const { verdict, changedFiles, ...tests } = await workflow("builtin:lib/fix.js", {
	baseline,
	parts,
	byFile: true,
	isPartial: notDone > 0,
});

// Git says whether a file changed, whatever its agent reported.
const changed = new Set(changedFiles);
const left = edits.flatMap(({ file, outcome, summary }) => {
	if (outcome === "needs_human") return { file, why: summary };
	if (outcome === "changed" && !changed.has(file) && !baseline.dryRun) {
		return { file, why: "Its agent reported a change, but the file has none." };
	}
	return [];
});
const done = files.filter((file) => changed.has(file)).length;
const summary = [
	`Changed ${done} of ${files.length} files.`,
	left.length > 0 && `Left for a person: ${left.length}.`,
	notDone > 0 && `Not done: ${notDone}.`,
	verdict,
];
return { summary: summary.filter(Boolean).join(" "), left, ...tests };
