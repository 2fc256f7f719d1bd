import { expect, it } from "vitest";
import {
	extensionPackageDir,
	extensionPath,
	inOrder,
	liveTimers,
	promptCost,
	TIMER_PROBE,
	useSandbox,
} from "../src/index.ts";
import { ask, chain, command, shown, submit, untilGo, widget } from "./pi.fixture.ts";

it("adds under 5,000 characters to a request, with its tools and skills", async () => {
	const { chars, tools, system } = await promptCost(await useSandbox(), extensionPackageDir());
	expect(tools).toEqual(["workflow", "workflow_list", "workflow_run", "workflow_dynamic"]);
	expect(system).toMatch(/workflow-guide/);
	expect(system).toMatch(/execution-router/);
	expect(chars).toBeLessThan(5000);
});

it("holds timers only while a run is active", async () => {
	const box = await useSandbox({
		files: chain("slow", { wait: untilGo(), work: ask("Work.") }),
		script: inOrder(submit()),
	});
	const pi = await box.piRpc({ extensions: [TIMER_PROBE, extensionPath()] });
	expect(await liveTimers(pi)).toEqual([]);
	await command(pi, "slow");
	await widget(pi, /slow/);
	expect(await liveTimers(pi)).not.toEqual([]);
	await box.write({ go: "" });
	await shown(pi, /completed/);
	await expect.poll(() => liveTimers(pi)).toEqual([]);
});
