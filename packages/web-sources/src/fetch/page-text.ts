import { MIMEType } from "node:util";
import { decodeBuffer } from "encoding-sniffer";
import { clip, oneLine } from "../clip.ts";
import { FetchRefusal } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import type { PageReading, PageText } from "./page.ts";

type TextReader = (bytes: Buffer, signal: AbortSignal) => Promise<PageReading>;

const HTML = /^(text\/html|application\/xhtml\+xml)$/;
const PLAIN = /^text\/|^application\/(.+\+|x-)?(json|ndjson|xml|yaml|toml|javascript|sh)$/;

/** Refuses a type that has no text, so that its body need not be downloaded. */
export function textReaderFor(contentType: string | null): TextReader {
	const read = formatReader(parseType(contentType));
	return async (bytes, signal) => {
		const page = await read(bytes, signal);
		return "redirect" in page ? page : tidy(page);
	};
}

function parseType(contentType: string | null): MIMEType {
	try {
		// A header that was sent twice arrives joined by a comma.
		return new MIMEType(contentType?.split(",")[0] ?? "");
	} catch {
		return new MIMEType("text/html");
	}
}

function formatReader({ essence, params }: MIMEType): TextReader {
	const encoding = {
		transportLayerEncodingLabel: params.get("charset") ?? undefined,
		defaultEncoding: "utf-8",
	};
	if (HTML.test(essence)) {
		return async (bytes) =>
			(await import("./html-text.ts")).htmlText(decodeBuffer(bytes, encoding));
	}
	if (PLAIN.test(essence)) {
		// Outside XML only a byte order mark counts: a <meta> tag there is just text.
		const maxBytes = essence.endsWith("xml") ? 1024 : 3;
		return async (bytes) => {
			return { title: "", text: decodeBuffer(bytes, { ...encoding, maxBytes }), truncated: false };
		};
	}
	if (essence === "application/pdf") {
		return async (bytes, signal) => (await import("./pdf-text.ts")).pdfText(bytes, signal);
	}
	throw new FetchRefusal(
		"unsupported_content",
		`The source is ${clip(essence, 80)}. Only HTML, PDF and text can be read.`,
	);
}

function tidy(page: PageText): PageText {
	const text = page.text
		.replace(/\r\n?/g, "\n")
		.replace(/[^\P{Cc}\n\t]/gu, " ")
		.trim();
	if (!text) {
		throw new FetchRefusal(
			"empty_source",
			"The source has no text. It may need JavaScript, or hold only images.",
		);
	}
	return {
		title: oneLine(page.title, LIMITS.titleChars),
		text: clip(text, LIMITS.pageChars),
		truncated: page.truncated || text.length > LIMITS.pageChars,
	};
}
