import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";

const byName = ({ json }) => Object.fromEntries(json.checks.map((check) => [check.name, check]));

it("passes a working set-up, and writes and spends nothing", async () => {
	const box = await useSandbox();
	const result = await box.piwJson(["doctor"]);
	expect(result.exitCode).toBe(0);
	for (const name of ["Node", "SQLite", "Store", "Pi", "Models", "Extensions", "rg"]) {
		expect(byName(result)[name].status).toBe("ok");
	}
	expect(byName(result).git.fix).toBe("git init");
	expect([readdirSync(box.project), box.model.requests]).toEqual([[], []]);
	expect(readdirSync(box.agentDir)).not.toContain("piw");
});

it("gives a fix for each part of a set-up in which everything is broken", async () => {
	const store = ".pi/workflows/.state/state.sqlite";
	const box = await useSandbox({ files: { [store]: "junk".repeat(2000), ".pi/piw.json": "{" } });
	rmSync(join(box.root, "bin"), { recursive: true });
	const env = { PATH: join(box.root, "bin"), PIW_PI_PATH: join(box.root, "no pi") };
	const result = await box.piwJson(["doctor"], { env });
	expect(result.exitCode).toBe(1);
	const fixes = result.json.checks.filter(({ fix }) => fix).map(({ name, fix }) => [name, fix]);
	expect(Object.fromEntries(fixes)).toEqual({
		Store: expect.stringContaining("move it aside"),
		Settings: expect.stringContaining("Correct that file"),
		Pi: expect.stringContaining("PIW_PI_PATH"),
		git: expect.stringContaining("Install git"),
		rg: expect.stringContaining("ripgrep"),
		fd: expect.stringContaining("fd-find"),
	});
	expect(readFileSync(join(box.project, store), "utf8")).toBe("junk".repeat(2000));
});

it("finds a clashing extension and a model with no price, from inside Pi too", async () => {
	const box = await useSandbox({ piSettings: { defaultModel: "free" } });
	await box.write({
		[join(box.agentDir, "extensions/rival.ts")]:
			`export default (pi) => pi.registerCommand("workflow", { handler() {} });`,
	});
	const { stdout, stderr } = await box.piPrint("/workflow:1 doctor");
	expect(stdout + stderr).toMatch(/problem +Extensions +.*rival\.ts also registers "workflow"/);
	expect(stdout + stderr).toMatch(/warning +Models +.*has no price/);
});
