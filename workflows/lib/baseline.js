export const meta = {
	name: "baseline",
	description: "Checks the input, finds the project's test command, and runs it before any change.",
};

const { input, ownKeys } = args;
const { task, testCommand, maxRounds = 3 } = input;
const known = ["task", "testCommand", "maxRounds", ...ownKeys];
const unknown = Object.keys(input).find((key) => !known.includes(key));
const isText = (value) => typeof value === "string" && value.trim() !== "";
if (!isText(task)) throw "Say what to do, after the workflow's name.";
if (unknown) throw `The input has no key "${unknown}". Choose from: ${known.join(", ")}.`;
if (testCommand !== undefined && !isText(testCommand)) {
	throw 'testCommand must be a shell command, such as "npm test".';
}
if (!Number.isInteger(maxRounds) || maxRounds < 0) {
	throw "maxRounds must be an integer, 0 or more.";
}

const LOCKFILES = {
	"pnpm-lock.yaml": "pnpm",
	"yarn.lock": "yarn",
	"bun.lock": "bun",
	"bun.lockb": "bun",
};
/** The first whose file is there wins. */
const COMMANDS = {
	"Cargo.toml": "cargo test --no-fail-fast",
	"go.mod": "go test ./...",
	"uv.lock": "uv run pytest",
	"pytest.ini": "python3 -m pytest",
	"pyproject.toml": "python3 -m pytest",
	"setup.py": "python3 -m pytest",
	"deno.json": "deno test",
	gradlew: "./gradlew test",
	"pom.xml": "mvn test",
	"mix.exs": "mix test",
};
const HOW_TO_CORRECT = `To name the command, rerun with: --input-json '{"testCommand": "…"}'`;

phase("Baseline");
const probe = await shell(
	`ls -d ${Object.keys(COMMANDS).join(" ")} 2>/dev/null
grep -qsE '^test *:' Makefile && echo Makefile
(cd "$(git rev-parse --show-toplevel)" && ls -d ${Object.keys(LOCKFILES).join(" ")} "$OLDPWD"/*.lock*) 2>/dev/null | sed 's|.*/||'
echo ---; cat package.json 2>/dev/null; true`,
	{ label: "find the tests" },
);
if (!probe) throw "The project could not be looked at.";
const [, listing = "", manifest = ""] = /^([\s\S]*?)^---\n([\s\S]*)/m.exec(probe.output) ?? [];
const has = (name) => listing.split("\n").includes(name);
const manager = LOCKFILES[Object.keys(LOCKFILES).find(has)] ?? "npm";

function testScript() {
	try {
		return JSON.parse(manifest.replace(/^\uFEFF/, "")).scripts?.test;
	} catch {
		throw `package.json cannot be read as JSON, so the test command is unknown. ${HOW_TO_CORRECT}`;
	}
}

function findCommand() {
	const script = manifest && testScript();
	// CI keeps test runners out of their watch mode.
	if (script && !script.includes("no test specified")) return `CI=true ${manager} run test`;
	return has("Makefile") ? "make test" : COMMANDS[Object.keys(COMMANDS).find(has)];
}

const command = testCommand ?? (probe.dryRun ? "npm test" : findCommand());
if (!command) throw `This project has no test command that piw knows. ${HOW_TO_CORRECT}`;
log(`The test command: ${command}`);
const result = await shell(command, { label: "tests before", from: [], tests: true });
if (!result) throw "The tests did not run to their end.";
const { ok, exitCode, passed, failures, output, dryRun } = result;
if (!ok && failures.length === 0) {
	if (
		exitCode === 126 ||
		exitCode === 127 ||
		/Missing script|No module named pytest/i.test(output)
	) {
		const words =
			output.split("\n").find((line) => /not found|denied|missing|no (such|module)/i.test(line)) ??
			"";
		throw `\`${command}\` cannot run the tests. ${words.slice(0, 200)}\n${HOW_TO_CORRECT}`;
	}
	log("The tests fail before any change, and name no test. Only a pass will count as success.");
} else if (!ok) {
	log("Some tests fail before any change. Only new failures will count.");
}
const failing = failures.map(({ name }) => name);
return { command, install: `${manager} install`, maxRounds, dryRun, ok, exitCode, passed, failing };
