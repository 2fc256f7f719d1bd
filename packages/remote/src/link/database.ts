import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { messageOf } from "@piw/engine/internal";
import { passwordsOf } from "./secrets.ts";

export const DBOS = "@dbos-inc/dbos-sdk";
/** Exact, because runners use a part of it that promises nothing. */
const DBOS_VERSION = "5.3.0";

export class RunnersError extends Error {
	override readonly name = "RunnersError";
	readonly code = "runners_unavailable";
}

/** The database that owners and runners meet in, and the libraries that reach it. */
export interface Database {
	url: string;
	/** Its host and name, and nothing secret. */
	shown: string;
	/** The password, in each spelling. */
	secrets: string[];
	/** Loads DBOS, or one of its dependencies. */
	load: NodeJS.Require;
	/** An error's message, without the password. */
	describe(error: unknown): string;
}

/** DBOS is no dependency of piw. It is looked for in `folder`, and then wherever piw is installed. */
function findDbos(folder: string): NodeJS.Require {
	const others = createRequire(import.meta.url).resolve.paths(DBOS) ?? [];
	for (const modules of [join(folder, "node_modules"), ...others]) {
		const manifest = join(modules, DBOS, "package.json");
		if (!existsSync(manifest)) continue;
		if (JSON.parse(readFileSync(manifest, "utf8")).version !== DBOS_VERSION) continue;
		// Through its real path, since pnpm keeps a package's dependencies only there.
		return createRequire(createRequire(manifest).resolve(DBOS));
	}
	const quoted = `'${folder.replaceAll("'", "'\\''")}'`;
	throw new RunnersError(
		`Runners need DBOS ${DBOS_VERSION}, which is not installed. Install it with:\n  npm install --prefix ${quoted} --save-exact ${DBOS}@${DBOS_VERSION}`,
	);
}

function readUrl(text: string): Pick<Database, "shown" | "url"> {
	try {
		const url = new URL(text);
		const { protocol, username, password, host, pathname, searchParams } = url;
		if (!/^postgres(ql)?:$/.test(protocol) || !username || !host) throw new Error();
		// More than a name there is most likely the rest of a password with a slash in it.
		if (!/^\/[^/@]+$/.test(pathname) || text.includes("#")) throw new Error();
		// A runner drops the variable, so the URL takes its value.
		if (!decodeURIComponent(password) && !searchParams.has("password"))
			url.password = encodeURIComponent(process.env.PGPASSWORD ?? "");
		return { shown: host + pathname, url: url.href };
	} catch {
		throw new RunnersError(
			"The runners' database URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE. Percent-encode any @ / # ? or % in the password.",
		);
	}
}

/** Connects to nothing yet. `librariesDir` is where the user is told to install DBOS. */
export function openDatabase(given: string, librariesDir: string): Database {
	const { shown, url } = readUrl(given.trim());
	const secrets = passwordsOf(url);
	return {
		url,
		shown,
		secrets,
		load: findDbos(librariesDir),
		describe(error) {
			const text = messageOf(error instanceof AggregateError ? error.errors[0] : error);
			return secrets.reduce((left, secret) => left.replaceAll(secret, "***"), text);
		},
	};
}
