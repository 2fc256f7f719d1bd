import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { carryOn, crashAtEveryCommit } from "@piw/engine/crash-harness";
import { callTool } from "@piw/testing";
import { expect, it } from "vitest";
import { agentProgram } from "../conformance/engine.fixture.ts";
import { useWorker } from "../conformance/harness.fixture.ts";

const SOAK = process.env.PIW_SOAK === "1";

// One agent at a time, so that each try makes the same commits as the undisturbed one.
const KEYS = SOAK ? ["a", "b", "c"] : ["a"];
const STEPS = SOAK ? 12 : 3;

it("asks for no stored reply again and runs no command twice, after a crash at any commit", {
	timeout: SOAK ? 3_600_000 : undefined,
}, async ({ annotate }) => {
	const { box, worker } = await useWorker("session");
	const crashes = await crashAtEveryCommit(({ folder }) => {
		const program = agentProgram({ cwd: folder }, { keys: KEYS, width: 1 });
		const asked = [];
		let current = null;
		const turnsOf = (key) => current.runs.turns(current.runs.resolve("last"), key);
		const repliesOf = (key) => turnsOf(key).filter((t) => t.role === "assistant" && !t.error);
		box.model.script = ({ prompt: key, toolResults: { length: step } }) => {
			asked.push(`${key}${step}`);
			if (step === STEPS) return "Done.";
			return step % 3 === 1
				? callTool("read", { path: "log", limit: step })
				: callTool("bash", { command: `echo ${key}${step} >> log` });
		};
		return {
			options: { worker },
			async drive(engine) {
				current = engine;
				await (await carryOn(engine, program))?.done;
			},
			outcome(engine) {
				const log = join(folder, "log");
				const lines = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
				expect(lines).toEqual([...new Set(lines)]);
				expect(asked.length - new Set(asked).size).toBeLessThanOrEqual(1);

				const results = KEYS.flatMap((key) =>
					turnsOf(key)
						.filter(({ role }) => role === "tool")
						.map(({ name, text }, step) => ({ name, text, line: `${key}${step}` })),
				);
				const unknown = results.filter(({ text }) => text.includes("outcome is unknown"));
				expect(unknown.map(({ name }) => name).join()).toMatch(/^(bash)?$/);
				const ran = results.filter((one) => one.name === "bash" && !unknown.includes(one));
				expect(lines).toEqual(expect.arrayContaining(ran.map(({ line }) => line)));

				// Every request is booked, the one that was lost too.
				const { usage, finalOutput } = engine.runs.view(engine.runs.resolve("last"));
				const booked = KEYS.flatMap(turnsOf).flatMap((turn) => turn.usage?.costUsd ?? []);
				expect(booked.length).toBeGreaterThanOrEqual(asked.length);
				expect(usage.costUsd).toBeCloseTo(booked.reduce((sum, usd) => sum + usd));
				return { finalOutput, replies: KEYS.map((key) => repliesOf(key).length) };
			},
		};
	});
	expect(crashes).toBeGreaterThan(4 * STEPS * KEYS.length);
	await annotate(`${crashes} crashes`);
});
