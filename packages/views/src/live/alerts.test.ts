import { expect, it } from "vitest";
import { HOSTILE } from "../runs.fixture.ts";
import { headlessTerminal } from "../terminal.fixture.ts";
import { alertCodes, createAlerts, renderNotice } from "./alerts.ts";

const notice = (id, more = {}) => ({
	id,
	event: "completed",
	workflow: "review",
	usage: { costUsd: 1.26 },
	...more,
});

it("alerts once to each wanted notice, and once to a question that blocks its run", () => {
	const [notices, written] = [[], []];
	const check = createAlerts(
		{ notices: () => notices },
		(codes) => written.push(codes),
		({ id }) => id !== "other",
	);
	for (const next of [
		notice("other"),
		notice("a", { event: "question", question: { text: "Which port?" } }),
		notice("b", { event: "blocked", reason: { code: "question", message: "It waits." } }),
		notice("c"),
	]) {
		notices.push(next);
		check();
		check();
	}
	expect(written).toEqual([
		expect.stringContaining("review asks: Which port?"),
		expect.stringContaining("review completed · $1.26"),
	]);
});

it.each([{}, { TERM: "xterm-kitty" }, { LC_TERMINAL: "iTerm2" }])(
	"lets no text out of the notification and onto the screen in %o",
	async (env) => {
		const message = `\x07a\x1b\\b\x9cc\x18d;${HOSTILE}`;
		const terminal = headlessTerminal(80, 5);
		terminal.write(alertCodes(renderNotice(notice("a", { reason: { message } })), env));
		expect(await terminal.screen()).toBe("");
	},
);
