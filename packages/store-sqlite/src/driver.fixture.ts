// A program for Node and for Bun. It prints what the store's driver does where drivers differ.
import { existsSync, writeFileSync } from "node:fs";
import { Connection } from "./connection.ts";

function codeOf(work) {
	try {
		work();
		return "none";
	} catch (error) {
		return error.code;
	}
}

const path = "store/state.sqlite";
const [one, other] = [new Connection(path), new Connection(path)];
const settings = one.get("SELECT * FROM pragma_journal_mode, pragma_synchronous");
const texts = ["\ufeffa", "\ufffea", "a\0é😀"].flatMap((text) => [
	one.get("SELECT ? AS text", text).text === text,
	one.get("SELECT @text AS text", { text }).text === text,
]);
const halfPair = one.get("SELECT ? AS text", "\ud800a").text.at(-1);

const insert = (text) => `INSERT INTO blobs VALUES (x'00', ${text})`;
const script = codeOf(() => one.db.exec(`${insert("'a'")}; ${insert("'b'")}; DELETE FROM blobs;`));
const kept = other.all("SELECT text FROM blobs");

one.db.exec("BEGIN IMMEDIATE");
const locked = codeOf(() => other.all("DELETE FROM blobs RETURNING text"));
one.db.exec("ROLLBACK; PRAGMA max_page_count = 1");
const full = codeOf(() => one.all("UPDATE blobs SET text = hex(zeroblob(1e6)) RETURNING 1"));

for (const { db } of [one, other]) db.close();
const closed = [codeOf(() => one.all("SELECT 1")), existsSync(`${path}-wal`)];
writeFileSync(path, "Not a database. ".repeat(100));
const damaged = codeOf(() => new Connection(path));

console.log(
	JSON.stringify({ settings, texts, halfPair, script, kept, locked, full, closed, damaged }),
);
