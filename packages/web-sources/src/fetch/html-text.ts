import { compile, type SelectorDefinition } from "html-to-text";
import { Parser } from "htmlparser2";
import { FetchRefusal } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import type { PageReading } from "./page.ts";

const SKIPPED = "title script style noscript template svg img select nav [role=navigation] hr";
const PARAGRAPHS = "h1 h2 h3 h4 h5 h6 blockquote table dl figure";
const LINES = "ul ol li tr dt dd caption figcaption details summary address";

function each(selectors: string, rule: Omit<SelectorDefinition, "selector">): SelectorDefinition[] {
	return selectors.split(" ").map((selector) => ({ selector, ...rule }));
}

// The whole page is kept, with no markup added: a quote has to be found as its reader saw it,
// and a guess at the "main" content would drop true quotes.
const toText = compile({
	wordwrap: false,
	baseElements: { selectors: [] },
	formatters: {
		cell(element, walk, builder) {
			walk(element.children, builder);
			builder.addInline(" ");
		},
	},
	selectors: [
		...each(SKIPPED, { format: "skip" }),
		...each(PARAGRAPHS, {
			format: "block",
			options: { leadingLineBreaks: 2, trailingLineBreaks: 2 },
		}),
		...each(LINES, { format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } }),
		...each("td th", { format: "cell" }),
		...each("a", { format: "inline" }),
	],
});

/** Within ten seconds. A slower refresh belongs to a page that is meant to be read. */
const REFRESH = /^\s*(?:\d|10)(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i;
/** A page with more text than this is a source itself, wherever it sends its reader later. */
const SIGNPOST_CHARS = 500;

export function htmlText(source: string): PageReading {
	const html = source.slice(0, LIMITS.htmlChars);
	const { title, refresh } = survey(html);
	const text = toText(html);
	if (refresh && text.length <= SIGNPOST_CHARS) return { redirect: refresh };
	return { title, text, truncated: html.length < source.length };
}

/**
 * Finds the title, and the target of a `<meta>` refresh, which is how static sites redirect.
 * Refuses deep nesting, since parsing time grows with the square of the depth.
 */
function survey(html: string): { title: string; refresh?: string } {
	let refresh: string | undefined;
	const open: string[] = [];
	let title = "";
	let titleEnded = false;
	new Parser({
		onopentagname(name) {
			if (open.push(name) > LIMITS.htmlDepth) {
				throw new FetchRefusal(
					"too_large",
					`The page nests its elements more than ${LIMITS.htmlDepth} deep.`,
				);
			}
		},
		onopentag(name, { "http-equiv": header, content = "" }) {
			// One inside <noscript> leads to a page that asks for JavaScript.
			if (name === "meta" && header?.toLowerCase() === "refresh" && !open.includes("noscript")) {
				refresh ??= REFRESH.exec(content)?.[1];
			}
		},
		onclosetag(name) {
			open.pop();
			if (name === "title" && title) titleEnded = true;
		},
		ontext(text) {
			if (!titleEnded && open.at(-1) === "title" && !open.includes("svg")) title += text;
		},
	}).end(html);
	return { title, refresh };
}
