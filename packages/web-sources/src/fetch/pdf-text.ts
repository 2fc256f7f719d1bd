import { setImmediate } from "node:timers/promises";
import { getDocumentProxy } from "unpdf";
import { FetchRefusal } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import type { PageText } from "./page.ts";

export async function pdfText(bytes: Buffer, signal: AbortSignal): Promise<PageText> {
	let pdf: Awaited<ReturnType<typeof getDocumentProxy>> | undefined;
	try {
		// At any other verbosity pdf.js prints warnings over the host's terminal.
		pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
		let text = "";
		for (let page = 1; page <= pdf.numPages && text.length <= LIMITS.pageChars; page++) {
			await setImmediate(undefined, { signal });
			const { items } = await (await pdf.getPage(page)).getTextContent();
			for (const item of items) if ("str" in item) text += item.hasEOL ? `${item.str}\n` : item.str;
			text += "\n\n";
		}
		const { Title } = (await pdf.getMetadata()).info as { Title?: unknown };
		return { title: typeof Title === "string" ? Title : "", text, truncated: false };
	} catch {
		signal.throwIfAborted();
		throw new FetchRefusal("unsupported_content", "The PDF is damaged or needs a password.");
	} finally {
		await pdf?.loadingTask.destroy();
	}
}
