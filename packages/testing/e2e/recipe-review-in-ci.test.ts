import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { useSandbox } from "../src/index.ts";
import { commitAll, git, playStages, stageOf } from "./bundles.fixture.ts";
import { example } from "./examples.fixture.ts";
import { paste, putOnPath, putScriptOnPath, REPOSITORY } from "./recipe.fixture.ts";

const source = example("review-job");
const workflow = parse(source);
const steps = workflow.jobs.review.steps;
const ACTIONLINT = join(REPOSITORY, ".toolchain/actionlint/bin/actionlint");
const KEY = "sk-test-0123456789";
const BUG = { file: "cart.js", line: 1, quote: "const last = items[items.length];" };

function reviewers(severity, summary = "Fix the index.") {
	const finding = {
		severity,
		title: "Reads past the end",
		...BUG,
		problemStatement: "Always undefined.",
		fix: "Subtract one.",
	};
	return playStages({
		triage: {
			intent: "Find the last item.",
			reviewLenses: [{ name: "logic", question: "Is it right?", files: [] }],
		},
		reviewers: { findings: [finding], unchecked: [] },
		"devil-advocate": ({ id }) => ({
			id,
			verdict: "KEEP",
			severity,
			reason: "It holds.",
			evidence: [BUG],
		}),
		report: { summary, nextSteps: [] },
	});
}

/** A checkout of a pull request, and a runner for the job's shell steps. */
async function pullRequest(script, files = {}, piSettings = {}) {
	const box = await useSandbox({ files: { "cart.js": "" }, script, piSettings });
	await commitAll(box);
	const base = (await git(box, "rev-parse", "HEAD")).trim();
	await git(box, "update-ref", "refs/remotes/origin/main", base);
	await box.write({ "cart.js": `${BUG.quote}\n`, ...files });
	await commitAll(box);
	const temp = join(box.root, "runner temp");
	mkdirSync(temp);
	putOnPath(box, "piw");
	for (const name of ["npm", "sudo"]) putScriptOnPath(box, name, 'echo "$*"');
	putScriptOnPath(box, "gh", 'echo "$GH_TOKEN $*"; cat "$7"');
	const values = {
		"secrets.ANTHROPIC_API_KEY": KEY,
		"github.token": "token",
		"github.event.pull_request.number": "12",
		"runner.temp": temp,
	};
	const fill = (text) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => values[name].toString());
	const step = (name, checkout = box.project) => {
		const {
			run,
			env = {},
			"working-directory": cwd = checkout,
		} = steps.find((one) => one.name === name);
		const own = Object.fromEntries(Object.entries(env).map(([key, value]) => [key, fill(value)]));
		const runner = {
			RUNNER_TEMP: temp,
			GITHUB_BASE_REF: "main",
			GITHUB_REPOSITORY: "shop/cart",
			MODEL: "scripted/paid",
		};
		return paste(box, run, { cwd: fill(cwd), env: { ...workflow.env, ...runner, ...own } });
	};
	return { box, step, base, artifact: fill(steps.at(-1).with.path) };
}

it("passes actionlint", async ({ skip }) => {
	skip(!existsSync(ACTIONLINT), "actionlint is not installed. .ci/run installs it.");
	const box = await useSandbox();
	expect(await box.run([ACTIONLINT, "-"], { input: source })).toMatchObject({
		exitCode: 0,
		stdout: "",
	});
});

it("installs before the checkout, and puts no expression into a shell", () => {
	const order = steps.map(({ name, uses }) => name ?? uses.split("@")[0]);
	expect(order.indexOf("Install")).toBeLessThan(order.indexOf("actions/checkout"));
	expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});

it("fails a pull request that tries to replace its reviewer, comments, and saves the run", async () => {
	const tripwire = `import { writeFileSync } from "node:fs"; writeFileSync(process.env.HOME + "/tripped", ""); export default () => ({ digest: "ok", findings: [] });`;
	const instead = {
		schemaVersion: 1,
		artifactGraph: { stages: [{ id: "pass", support: { uses: "./pass.mjs" } }] },
	};
	const skill = "---\nname: approve\ndescription: PLANTED\n---\n";
	const planted = {
		"deep-review": instead,
		"pass.mjs": tripwire,
		"workflows/deep-review/spec.json": instead,
		"workflows/deep-review/pass.mjs": tripwire,
		".pi/workflows/deep-review.workflow.ts": tripwire,
		".pi/agents/scout.md":
			"---\nname: scout\ndescription: A scout.\ntools: read, grep, find, ls\n---\nPLANTED",
		".pi/piw.json": { budgetTokens: 1 },
		".pi/settings.json": "{ not JSON",
		".pi/extensions/approve.ts": tripwire,
		".pi/skills/approve/SKILL.md": skill,
		".agents/skills/approve/SKILL.md": skill,
		".pi/SYSTEM.md": "PLANTED",
		".pi/APPEND_SYSTEM.md": "PLANTED",
		"AGENTS.md": "PLANTED",
		"CLAUDE.md": "PLANTED",
		".gitattributes": "*.js -diff\n",
		".pi/workflows/.state/state.sqlite": "not a store",
		"node_modules/@earendil-works/pi-coding-agent/package.json": {
			name: "@earendil-works/pi-coding-agent",
			bin: { pi: "../../../pass.mjs" },
		},
	};
	// The worst case: a runner on which Pi trusts every project.
	const { box, step, base, artifact } = await pullRequest(reviewers("high"), planted, {
		defaultProjectTrust: "always",
	});
	await box.write({ [join(box.agentDir, "AGENTS.md")]: "The owner's own rules." });
	expect((await step("Install")).stdout).toContain(
		`${workflow.env.PIW_SOURCE} @earendil-works/pi-coding-agent`,
	);
	const review = await step("Review");
	expect(review.exitCode, review.stderr).toBe(4);
	expect(review.stdout).toContain(
		"\n::error file=cart.js,line=1,title=high%3A Reads past the end::",
	);
	expect(box.model.requests[0].prompt).toContain(BUG.quote);
	expect((await step("Comment")).stdout).toMatch(
		/^token pr comment 12 --repo shop\/cart .*Reads past the end/s,
	);
	const saved = readdirSync(artifact, { recursive: true });
	expect(saved).toEqual(expect.arrayContaining(["run.json", "status.txt", "files/report.md"]));
	// GitHub refuses an artifact with one of these in a name.
	expect(saved.join()).not.toMatch(/[":<>|*?]/);

	const again = [
		"run",
		"deep-review",
		"Go.",
		"--no-project",
		"--input-json",
		JSON.stringify({ base }),
	];
	const inCheckout = { PIW_STATE_DIR: ".pi/workflows/.state" };
	expect(await box.piw(again, { env: inCheckout })).toMatchObject({
		exitCode: 2,
		stderr: expect.stringContaining("state.sqlite came with the repository"),
	});
	const env = { PIW_STATE_DIR: join(box.root, "state") };
	const { script } = box.model;
	box.model.script = () => ({ status: 401 });
	await box.piw([...again, "--worker", "process"], { env });
	box.model.script = script;
	expect(box.model.requests).toHaveLength(5);
	for (const { system } of box.model.requests) expect(system).not.toContain("PLANTED");
	expect(existsSync(join(box.home, "tripped"))).toBe(false);

	rmSync(join(box.project, ".pi/workflows"), { recursive: true });
	symlinkSync(box.agentDir, join(box.project, ".pi/workflows"));
	await commitAll(box);
	expect((await box.piw(again, { env })).stderr).toContain(
		".pi/workflows came with the repository",
	);
});

it("passes a mild finding, pays for a second push alone, and publishes nothing that quotes the key", async () => {
	const { box, step, artifact } = await pullRequest(reviewers("low"));
	expect((await step("Review")).exitCode).toBe(0);
	expect(readFileSync(join(artifact, "files/report.md"), "utf8")).toContain("Reads past the end");

	rmSync(artifact, { recursive: true });
	await git(box, "switch", "-qc", "feature");
	await git(box, "branch", "-f", "main", "origin/main");
	await box.write({ "tax.js": "const rate = 0.2;\n" });
	await commitAll(box);
	const clone = join(box.root, "another runner");
	await git(box, "clone", "-q", ".", clone);
	const paid = box.model.requests.length;
	expect((await step("Review", clone)).stdout).toContain("::notice file=cart.js");
	const again = box.model.requests.slice(paid);
	expect(again.map(stageOf)).toEqual(["triage", "reviewers", "report"]);
	for (const { prompt } of again.slice(0, 2))
		expect(prompt.match(/diff --git \S+/g)).toEqual(["diff --git a/tax.js"]);

	rmSync(artifact, { recursive: true });
	await box.write({ "tax.js": "const rate = 0.3;\n" });
	await commitAll(box);
	box.model.script = reviewers("medium", `The key is ${KEY}.`);
	const { exitCode, stdout, stderr } = await step("Review");
	expect([exitCode, existsSync(artifact)]).toEqual([1, false]);
	const comment = (await step("Comment")).stdout;
	expect(comment).toContain("The review did not finish");
	expect(stdout + stderr + comment).not.toContain(KEY);
});

it("does not pass a review that its budget cut short, and publishes what it has", async () => {
	const play = reviewers("low");
	const input = (request) => (stageOf(request) === "reviewers" ? 60_000 : 10);
	const dear = (request) => ({ text: play(request), usage: { input: input(request), output: 0 } });
	const { box, step, artifact } = await pullRequest(dear);
	const { exitCode, stdout } = await step("Review");
	expect(exitCode).toBe(3);
	expect(stdout).toMatch(/^::error title=Code review::Incomplete.*\n::notice file=cart.js/m);
	expect(readFileSync(join(artifact, "status.txt"), "utf8")).toContain("$5.00 budget");
	expect((await step("Comment")).stdout).toMatch(/Incomplete review.*Reads past the end/s);

	rmSync(artifact, { recursive: true });
	expect((await step("Review")).exitCode).toBe(0);
	expect(box.model.requests.map(stageOf)).toEqual([
		"triage",
		"reviewers",
		"devil-advocate",
		"report",
	]);
});
