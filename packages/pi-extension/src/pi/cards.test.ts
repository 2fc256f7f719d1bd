import * as tui from "@earendil-works/pi-tui";
import { expect, it } from "vitest";
import { registerCards, toolCards } from "./cards.ts";
import { ENTRY_TYPES } from "./modules.ts";

const HOSTILE = "a\x1b[2Jb \x07c\u202ed\u2066e";
const plain = (_name, text) => text;
const theme = { fg: plain, bg: plain, bold: (text) => text };
const options = { expanded: true, outputPad: 0 };

it("draws a workflow's and a model's text without controls or marks that reorder it", () => {
	const renderers = {};
	const register = (type, render) => Object.assign(renderers, { [type]: render });
	registerCards({ registerMessageRenderer: register, registerEntryRenderer: register }, { tui });
	const details = { kind: "step", workflow: HOSTILE, contract: { workflowName: HOSTILE } };
	const { renderCall, renderResult } = toolCards("workflow", { tui });
	const cards = [
		renderers[ENTRY_TYPES.step]({ content: HOSTILE, details }, options, theme),
		renderers[ENTRY_TYPES.notification]({ content: HOSTILE, details }, options, theme),
		renderers[ENTRY_TYPES.output]({ data: { text: HOSTILE, isError: true } }, options, theme),
		renderCall({ action: HOSTILE }, theme, { expanded: false }),
		renderResult({ content: HOSTILE }, options, theme, { args: {} }),
	];
	for (const card of cards) {
		const text = card.render(80).join("");
		expect(text).toContain("ab c\ufffdd\ufffde");
		expect(text).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
	}
});
