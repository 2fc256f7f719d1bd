import { fileURLToPath } from "node:url";
import { useSandbox } from "@piw/testing";
import { expect, it } from "vitest";
import manifest from "../package.json" with { type: "json" };

const BIN = fileURLToPath(new URL("bin.ts", import.meta.url));

/** Prints each module that is loaded, after running `setUp`. */
async function piw(args, setUp = "") {
	const code = `import { registerHooks } from "node:module"; ${setUp};
registerHooks({ load: (url, context, next) => (console.error("loads " + url), next(url, context)) });`;
	const preload = `--import=data:text/javascript,${encodeURIComponent(code)}`;
	return (await useSandbox()).run([
		process.execPath,
		"--conditions=piw-source",
		preload,
		BIN,
		...args,
	]);
}

it.each(["20.19.0", "22.18.0"])(
	"says that Node %s is too old before it loads anything",
	async (node) => {
		const { exitCode, stderr } = await piw(
			["status"],
			`Object.defineProperty(process.versions, "node", { value: "${node}" })`,
		);
		expect([exitCode, stderr.match(/loads /g).length]).toEqual([1, 1]);
		expect(stderr).toContain(`piw needs Node.js 22.19 or newer, and this is ${node}.`);
	},
);

it("shows the status without loading what only other commands need", async () => {
	const { exitCode, stderr } = await piw(["status"]);
	expect([exitCode, stderr]).toEqual([0, expect.stringContaining("packages/host/")]);
	expect(stderr).not.toMatch(/packages\/(stages|workers|web-sources)\/|\/jiti\/|pi-tui/);
});

it("prints its version", async () => {
	expect((await piw(["--version"])).stdout).toBe(`${manifest.version}\n`);
});
