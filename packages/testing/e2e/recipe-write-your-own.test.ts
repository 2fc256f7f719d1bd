import {
	cpSync,
	existsSync,
	mkdirSync,
	readdirSync,
	readFileSync,
	rmSync,
	symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { callTool, piwCommand, useSandbox } from "../src/index.ts";
import { example, usePiw } from "./examples.fixture.ts";
import { paste, putOnPath, REPOSITORY } from "./recipe.fixture.ts";

const [start, checkAndRun, stages] = ["own-graph", "own-check", "own-stages"].map(example);
const helper = example("own-helper");
const CONTROLLER = `// @ts-check
/** @type {import("@piw/stages").Controller} */
export default async (ctx) => ({ control: { digest: ctx.task } });`;

const WITH_KIT = `// @ts-check
import { markdown } from "@piw/workflows/kit";
export default () => markdown.count(2, "file");`;

/** What npm makes of a git URL: sources inside node_modules, beside the root's dependencies only. */
function installFromGit(box) {
	const modules = join(box.root, "global/node_modules");
	const filter = (path) =>
		!/[\\/](node_modules|dist|bench|testing|\.turbo)$|\.(test|fixture)\.ts$/.test(path) ||
		path.endsWith("src/testing");
	for (const part of ["package.json", "packages", "workflows"]) {
		cpSync(join(REPOSITORY, part), join(modules, "piw", part), { recursive: true, filter });
	}
	const { dependencies, bin } = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));
	for (const name of Object.keys(dependencies)) {
		mkdirSync(dirname(join(modules, name)), { recursive: true });
		symlinkSync(join(REPOSITORY, "node_modules", name), join(modules, name));
	}
	return [process.execPath, join(modules, "piw", bin.piw)];
}

async function emptyProject(install) {
	const box = await useSandbox({
		script({ prompt }) {
			const [step, attempt] = ["step", "attempt"].map(
				(field) => new RegExp(`"${field}": ?"(.*?)"`).exec(prompt)[1],
			);
			return callTool("workflow", {
				action: "submit",
				step,
				attempt,
				output: { summary: "Two fixes." },
			});
		},
	});
	putOnPath(box, "piw", install(box));
	putOnPath(box, "tsc", [join(REPOSITORY, "node_modules/.bin/tsc")]);
	const succeed = async (lines) => {
		const { exitCode, stdout, stderr } = await paste(box, lines);
		expect(exitCode, stdout + stderr).toBe(0);
		return stdout + stderr;
	};
	return { box, succeed };
}

async function expectTypesToBeReal(box) {
	await box.write({
		"workflows/count.mjs": helper,
		"workflows/lead.mjs": CONTROLLER,
		"workflows/wrong-helper.mjs": helper.replace("context.task", "context.tsak"),
		"workflows/kit.mjs": WITH_KIT,
		"workflows/wrong-kit.mjs": WITH_KIT.replace("2", '"two"'),
		"workflows/wrong-lead.mjs": CONTROLLER.replace("ctx.task", "ctx.tsak"),
		"workflows/wrong-node.ts": 'import { notify } from "@piw/engine";\nnotify({ message: 1 });',
	});
	const { stdout } = await paste(box, "tsc");
	expect(stdout.match(/^\S.*?(?=\(\d)/gm)).toEqual([
		"workflows/wrong-helper.mjs",
		"workflows/wrong-kit.mjs",
		"workflows/wrong-lead.mjs",
		"workflows/wrong-node.ts",
	]);
}

it("writes, tests, type-checks and runs a workflow of each kind in an empty project", async () => {
	const { box, succeed } = await emptyProject(() => piwCommand());
	expect(await succeed(start)).toMatch(/pass 1\b/);
	expect(await succeed(checkAndRun)).toContain("Two fixes.");
	expect(await usePiw(box)(stages)).toContain("audit is valid");
	expect(readdirSync(box.project).sort()).toEqual([".pi", "tsconfig.json", "workflows"]);

	rmSync(join(box.project, "workflows/.piw"), { recursive: true });
	await box.write({ "package.json": { type: "commonjs" } });
	expect(await succeed("piw init\nnode --test")).toMatch(/pass 1\b/);
	await expectTypesToBeReal(box);
});

it("has a passing test and real types after a git install", async () => {
	const { box, succeed } = await emptyProject(installFromGit);
	expect(await succeed(start)).toMatch(/pass 1\b/);
	expect(existsSync(join(box.root, "global/node_modules/piw/packages/engine/dist"))).toBe(false);
	await expectTypesToBeReal(box);
});
