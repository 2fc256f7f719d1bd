import { expect, it, onTestFinished } from "vitest";
import { script } from "../run.fixture.ts";
import { Sandbox } from "./sandbox.ts";

async function lastEffect(body, stepMs) {
	const sandbox = new Sandbox(stepMs);
	onTestFinished(() => sandbox.close());
	return (await sandbox.step({ type: "start", total: null }, script(body))).at(-1);
}

it.each([
	"for (;;) try { for (;;); } catch {}",
	"for (;;) try { await (async () => { for (;;) await 1; })(); } catch {}",
	'/^(a+)+$/.test("a".repeat(60) + "b");',
])("stops %s", async (body) => {
	await expect(lastEffect(body, 100)).rejects.toThrow(/computed for over 0.1 s/);
});

it("stops a script that allocates without end, even if it catches the error", async () => {
	const body = "const all = []; for (;;) try { all.push(new Uint8Array(2 ** 24)); } catch {}";
	await expect(lastEffect(body, 60_000)).rejects.toThrow(/256 MiB of memory/);
});

it("turns endless recursion into an error", async () => {
	expect(await lastEffect("const f = () => f() + 1; f();")).toMatchObject({
		type: "threw",
		message: expect.stringContaining("stack overflow"),
	});
});

it("offers no host, no eval, no clock and no chance", async () => {
	const { value } = await lastEffect(`
		const [D, M] = [Date, Math];
		const tries = [() => eval("1"), () => agent.constructor("return 1")(), () => Function("1"),
			() => D.now(), () => new D(), () => D(), () => new (new D(0).constructor)(), () => M.random()];
		return [
			[typeof process, typeof require, typeof fetch, typeof setTimeout, typeof std].join(),
			tries.filter((f) => { try { f(); return true; } catch {} }).map(String),
			new Date(0).toISOString(),
		];`);
	expect(value).toEqual([Array(5).fill("undefined").join(), [], "1970-01-01T00:00:00.000Z"]);
});

it("reports a throw that nothing awaits, and none that is handled, however late", async () => {
	const lost = [
		"main(); async function main() { throw 1; }async function next() {}",
		"(async function () { throw 1; })();",
		"Promise.resolve().then(() => { throw 1; });",
		"Promise.all([(async () => async () => 1)().then((f) => f.x.y)]);",
		"parallel(1);",
	];
	for (const body of lost)
		expect((await lastEffect(body)).message, body).toContain("nothing awaits");
	const handled = `const fail = async ({ n }) => { throw n; }
		const [early, other] = [fail({ n: 1 }), fail(null)];
		for (let i = 0; i < 9; i++) await i;
		await Promise.race([0, fail({ n: 2 })]);
		const own = { n: 3, get: async function self(more) { return more ? self.call(this) : this.n; } };
		try { await early; } catch (n) {
			return [n, (await Promise.allSettled([other]))[0].status, await own.get(true)];
		}`;
	expect((await lastEffect(handled)).value).toEqual([1, "rejected", 3]);
});
