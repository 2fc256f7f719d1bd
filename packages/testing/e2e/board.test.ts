import { expect, it } from "vitest";
import { callTool, createGate, piwCommand, useSandbox } from "../src/index.ts";

it("streams another process's agent, steers it, and answers it in a run that outlives the board", async () => {
	const [typed, left] = [createGate(), createGate()];
	async function* firstReply() {
		yield "Half a ";
		await typed.opened;
		yield "loaf.";
	}
	const box = await useSandbox({
		files: {
			"one.js": `export const meta = { name: "one", description: "One agent." };
				return agent("Work.");`,
		},
		async script({ index, prompt, toolResults }) {
			if (index === 0) return { text: firstReply() };
			if (index === 1) return callTool("ask", { question: "Which port?", choices: ["80", "8080"] });
			await left.opened;
			return `${prompt} ${toolResults}`;
		},
	});
	const env = { CI: "" };
	const running = box.startPiw(["run", "one.js"], { env });
	await box.model.waitForRequests(1);
	const board = await box.terminal(piwCommand(["view", "last"]), { columns: 80, env });
	await board.waitFor("q close");
	await board.press("Enter", "Enter");
	await board.waitFor(/Writing\s+❯ +Half a/);

	await board.press("m");
	await board.type("Use tabs.");
	await board.press("Enter");
	await board.waitFor(/not delivered yet\s+❯ +Use tabs\./);
	typed.open();
	await board.waitFor(/Half a loaf\.\s+Your message\s+Use tabs\.[\s\S]*Which port\?/);
	expect((await running.done).exitCode).toBe(3);

	await board.press("a", "Up", "Enter");
	await board.waitFor("Answered");
	await board.press("q");
	expect(await board.waitForExit()).toBe(0);
	left.open();
	const { json } = await box.piwJson(["wait", "last"]);
	expect(json.finalOutput).toMatch(/Use tabs\..*8080/s);
});
