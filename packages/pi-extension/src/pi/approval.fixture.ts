import { askApproval } from "./approval.ts";

/** A Pi extension: `/ask <ms> [closed|withdrawn]` asks for approval, and prints how that ended. */
export default function ask(pi) {
	pi.registerCommand("ask", {
		async handler(line, ctx) {
			const [timeoutMs, ending] = line.split(" ");
			const aborters = { closed: new AbortController(), withdrawn: new AbortController() };
			const asked = askApproval(
				ctx,
				{ title: "Allow?", message: "It \u001b[31mwrites." },
				{
					closed: aborters.closed.signal,
					signal: aborters.withdrawn.signal,
					timeoutMs: Number(timeoutMs),
				},
			);
			aborters[ending]?.abort();
			console.error(await asked.catch((error) => error.name));
		},
	});
}
