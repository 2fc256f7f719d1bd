import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hang, inOrder, waitFor } from "@piw/testing";
import { expect, it } from "vitest";
import type { WorkerName } from "../internal.ts";
import { agentProgram, useClaude, useEngine } from "./engine.fixture.ts";

const PIXEL =
	"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

const text = (text) => ({ type: "text", text });
const call = (id, name, input) => ({ type: "tool_use", id, name, input });

/** Thinks, looks at an image, rewrites its AGENTS.md, fills its context, and is asked twice. */
function busyModel({ messages, tools }) {
	if (!tools?.length) return { content: [text(`Summary ${JSON.stringify(messages).length}`)] };
	const last = JSON.stringify(messages.at(-1));
	if (last.includes("Second")) {
		const thinking = { type: "thinking", thinking: "Hm \u2028 é", signature: "c2ln+/=" };
		const write = call("w", "write", { path: "AGENTS.md", content: "New rules." });
		return { content: [thinking, text("Looking."), call("i", "read", { path: "a.png" }), write] };
	}
	if (last.includes('"w"')) {
		const usage = { input_tokens: 190_000, output_tokens: 9 };
		return { content: [call("r", "read", { path: "AGENTS.md" })], usage };
	}
	return { content: [text(last.includes("First") ? "One." : "Two.")] };
}

export function turnTests(name: WorkerName) {
	it("sends the very requests of an undisturbed run, when stopped or paused at each", async () => {
		const { box, engine, last, run, resume, turns } = await useEngine(name, {
			piSettings: { compaction: { keepRecentTokens: 1 } },
		});
		writeFileSync(join(box.project, "a.png"), Buffer.from(PIXEL, "base64"));
		let disturb = () => {};
		const bodies = await useClaude(box, async (body) => (await disturb()) ?? busyModel(body));
		const program = agentProgram(
			{ cwd: box.project, model: "claude/m", thinking: "low" },
			{ talk: async (say) => [await say("First"), await say("Second")] },
		);
		const play = async () => {
			await box.write({ "AGENTS.md": "Old rules." });
			let view = await run(program);
			while (view.status === "paused" || view.status === "interrupted")
				view = await resume(program);
			expect(view.finalOutput, view.tasks[0].error?.message).toEqual([["One.", "Two."]]);
			const said = turns().flatMap(({ error, role, text }) => (error ? [] : `${role}: ${text}`));
			return [bodies.splice(0).map((body) => JSON.stringify(body)), said];
		};
		const [expected, transcript] = await play();
		expect(expected).toHaveLength(6);
		for (const part of ["c2ln+/=", PIXEL]) expect(expected[2]).toContain(part);
		expect(expected[5]).toContain("Summary");

		// The third request is cut off. Where starting is cheap, a pause comes during each of the others.
		const pause = () => (name === "session" ? engine.pause(last()) : undefined);
		disturb = () => (bodies.length === 3 ? engine.stop(last()).then(hang) : pause());
		expect(await play()).toEqual([expected.toSpliced(2, 0, expected[2]), transcript]);
		expect(engine.runs.task(last(), "a").attempts).toBe(name === "session" ? 7 : 2);
	});

	it("repeats a read that was cut short, and never a command", async () => {
		const bash = (command) => ({ name: "bash", input: { command } });
		const toolCalls = [
			bash("echo slow >> log; sleep 600"),
			{ name: "read", input: { path: "a.txt" } },
			bash("echo quick >> log; echo done"),
		];
		const { box, engine, last, run, resume, requests, recorded } = await useEngine(name, {
			files: { "a.txt": "old" },
			script: inOrder({ toolCalls }, "Done."),
		});
		const program = agentProgram({ cwd: box.project });
		const log = join(box.project, "log");
		const lines = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
		const first = run(program);
		await waitFor(() => lines().length === 2);
		// No transcript shows the quick command's result while the slow one runs.
		await waitFor(() => recorded.some(({ data }) => data.early));
		await engine.stop(last());
		await first;

		await box.write({ "a.txt": "new" });
		expect((await resume(program)).finalOutput).toEqual(["Done."]);
		expect(requests[1].toolResults).toEqual([
			expect.stringContaining("its outcome is unknown"),
			"new",
			"done\n",
		]);
		expect(lines().sort()).toEqual(["quick", "slow"]);
	});
}
