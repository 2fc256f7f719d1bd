import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { agentProgram, useEngine } from "./engine.fixture.ts";

export const ASKING_GUARD = `export default (pi) => pi.on("tool_call", async ({ input }, ctx) => {
	if (input.command?.includes("risky") && !(await ctx.ui.confirm("Allow it?", "It is risky.")))
		return { block: true, reason: "The user said no." };
});`;

export function steeringTests(name) {
	it("waits for a person's answers across a resume, and runs each approved call once", async () => {
		const { box, engine, requests, run, resume, last } = await useEngine(name);
		await box.write({ [join(box.agentDir, "extensions/guard.ts")]: ASKING_GUARD });
		const bash = (word) => ({ name: "bash", input: { command: `echo ${word} >> log` } });
		const ask = { name: "ask", input: { question: "Which?" } };
		box.model.script = ({ index }) =>
			index > 0 ? "Done." : { toolCalls: [bash("safe"), bash("risky"), ask] };
		const program = agentProgram({ cwd: box.project });

		const [guard] = (await run(program, { questions: true })).questions;
		expect(guard).toMatchObject({
			kind: "guard",
			text: "Allow it?\nIt is risky.",
			call: "bash echo risky >> log",
		});
		await engine.reply(last(), guard.id, "yes");
		await engine.steer(last(), { action: "steer", task: "a", text: "Be brief." });
		const [own] = (await resume(program)).questions;
		await engine.reply(last(), own.id, "That.");

		expect((await resume(program)).finalOutput).toEqual(["Done."]);
		expect(readFileSync(join(box.project, "log"), "utf8")).toBe("safe\nrisky\n");
		expect(requests).toHaveLength(2);
		expect(requests[1].body.messages.at(-2).content).toBe("The answer from the user:\nThat.");
		expect(requests[1].prompt).toBe("A message from the user:\nBe brief.");
	});
}
