import { safeText } from "../style/untrusted.ts";

/** Markup that this package wrote. Everything else that reaches a page is escaped. */
export class Html {
	readonly source: string;

	constructor(source: string) {
		this.source = source;
	}
}

export type Content = Html | string | number | false | undefined | readonly Content[];

function markup(content: Content): string {
	if (content instanceof Html) return content.source;
	if (content === undefined || content === false) return "";
	if (typeof content === "object") return content.map(markup).join("");
	return safeText(String(content)).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** A template whose values are escaped, fit for text and for quoted attributes. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
	return new Html(
		parts.map((part, index) => part.replace(/\n\t*/g, "\n") + markup(values[index])).join(""),
	);
}

export function titled(title: string, content: Content): Html {
	return html`<section><h2>${title}</h2>${content}</section>`;
}

export function percent(fraction: number): string {
	return `${Number((fraction * 100).toFixed(3))}%`;
}
