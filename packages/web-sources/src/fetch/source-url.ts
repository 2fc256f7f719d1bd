import { createHash } from "node:crypto";
import { failure, type SourceFailure } from "../failure.ts";
import { LIMITS } from "../limits.ts";

/** The one spelling of a URL that is requested and cached. A fragment never reaches a server. */
export function parseSourceUrl(text: string, base?: URL): URL | SourceFailure {
	const url = text.length <= LIMITS.urlChars ? URL.parse(text, base?.href) : null;
	if (!url) {
		return failure(
			"invalid_url",
			`Expected a whole URL, such as https://example.com/page, of at most ${LIMITS.urlChars} characters.`,
		);
	}
	if (url.protocol !== "http:" && url.protocol !== "https:") {
		return failure("blocked_url", "Only http and https URLs are fetched.");
	}
	if (url.username || url.password) {
		return failure("blocked_url", "A URL with a user name or password is not fetched.");
	}
	url.hash = "";
	return url;
}

export function sourceRefOf(url: URL): string {
	return `wsrc_${createHash("sha256").update(url.href).digest("hex").slice(0, 32)}`;
}

export function isSourceRef(text: string): boolean {
	return /^wsrc_[0-9a-f]{32}$/.test(text);
}
