/** One line of `doctor`. A warning limits what piw can do; a problem stops runs. */
export type Check =
	| { name: string; status: "ok"; detail: string }
	| { name: string; status: "warning" | "problem"; detail: string; fix: string };

export function fine(name: string, detail: string): Check {
	return { name, status: "ok", detail };
}

export function warning(name: string, detail: string, fix: string): Check {
	return { name, status: "warning", detail, fix };
}

export function problem(name: string, detail: string, fix: string): Check {
	return { name, status: "problem", detail, fix };
}

export function isOlder(version: string, than: string): boolean {
	return version.localeCompare(than, "en", { numeric: true }) < 0;
}
