// The least that agents can cost: floor.ts URL FIRST_REQUEST.json AGENTS WIDTH. It sends each
// conversation with `fetch`, reads the lines that the model asks for, and checks and stores nothing.
import { readFile } from "node:fs/promises";

interface Call {
	id: string;
	function: { arguments: string };
}

const [url = "", firstPath = "", agents, width] = process.argv.slice(2);
const first: { messages: object[] } = JSON.parse(await readFile(firstPath, "utf8"));

async function converse(): Promise<void> {
	const messages = [...first.messages];
	for (;;) {
		const body = JSON.stringify({ ...first, messages });
		const stream = await (await fetch(url, { method: "POST", body })).text();
		const calls: Call[] = Array.from(stream.matchAll(/^data: (\{.*)/gm)).flatMap(
			([, event = ""]) => JSON.parse(event).choices[0]?.delta.tool_calls ?? [],
		);
		const [call] = calls;
		if (!call) return;
		const { path, offset, limit } = JSON.parse(call.function.arguments);
		const lines = (await readFile(path, "utf8")).split("\n").slice(offset - 1, offset - 1 + limit);
		messages.push(
			{ role: "assistant", content: null, tool_calls: calls },
			{ role: "tool", content: lines.join("\n"), tool_call_id: call.id },
		);
	}
}

let left = Number(agents);
await Promise.all(
	Array.from({ length: Number(width) }, async () => {
		while (left-- > 0) await converse();
	}),
);
