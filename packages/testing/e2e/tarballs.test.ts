import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { filterProblems } from "@arethetypeswrong/core/problems";
import { publint } from "publint";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { manifestIn, PUBLIC_PACKAGES, packInto, ROOT, tool, treeFiles } from "./install.fixture.ts";

const folder = mkdtempSync(join(tmpdir(), "piw-tarballs-"));
const fileOf = (name) => `${name.replace("@piw/", "piw-")}.tgz`;
const packed = async (name) =>
	JSON.parse(await tool("tar", "-xzOf", join(folder, fileOf(name)), "package/package.json"));
const TEST_FILE = /\.(test|test-d|fixture)\./;

beforeAll(() => packInto(folder));
afterAll(() => rm(folder, { recursive: true }));

it("packs every public package and no other", () => {
	expect(readdirSync(folder).sort()).toEqual(
		PUBLIC_PACKAGES.map(({ name }) => fileOf(name)).sort(),
	);
});

describe.concurrent.for(PUBLIC_PACKAGES)("$name", ({ name, version, dir, exports, scripts }) => {
	const tarball = join(folder, fileOf(name));
	const bytes = () => new Uint8Array(readFileSync(tarball));

	it("passes publint", async ({ expect }) => {
		const { messages } = await publint({ pack: { tarball: bytes().buffer }, strict: true });
		expect(messages).toEqual([]);
	});

	it.runIf(exports)("has types that resolve for ES modules", async ({ expect }) => {
		const analysis = await checkPackage(createPackageFromTarballData(bytes()));
		expect(analysis.types).toEqual({ kind: "included" });
		for (const resolutionKind of ["node16-esm", "bundler"]) {
			expect(filterProblems(analysis, { resolutionKind })).toEqual([]);
		}
	});

	it("ships its licence and README, and nothing that is only for developing", async ({
		expect,
	}) => {
		const files = (await tool("tar", "-tzf", tarball)).split("\n");
		expect(files).toEqual(expect.arrayContaining(["package/LICENSE", "package/README.md"]));
		const unwanted = /^package\/(src|node_modules|\.turbo)\//;
		expect(files.filter((file) => TEST_FILE.test(file) || unwanted.test(file))).toEqual([]);
		const { scripts: _, ...manifest } = await packed(name);
		expect(JSON.stringify(manifest)).not.toMatch(/piw-source|workspace:|catalog:/);
	});

	it("is built before it is packed or published", ({ expect }) => {
		expect(scripts.prepack).toBe("turbo run build --force");
	});

	it("has the version at the top of its changelog", async ({ expect }) => {
		const changelog = await tool("tar", "-xzOf", tarball, "package/CHANGELOG.md");
		expect(/^## (.+)/m.exec(changelog)[1]).toBe(version);
	});

	it("uses each of its dependencies", async ({ expect }) => {
		const code = (await treeFiles())
			.filter((file) => file.startsWith(`${relative(ROOT, dir)}/`))
			.filter((file) => /\.m?[jt]s$/.test(file) && !TEST_FILE.test(file))
			.map((file) => readFileSync(join(ROOT, file), "utf8"))
			.join();
		const declared = Object.keys(manifestIn(dir).dependencies ?? {});
		const isUsed = (each) => new RegExp(`"(${each}|${each.replace("@types/", "")})["/]`).test(code);
		expect(declared.filter((each) => !isUsed(each))).toEqual([]);
	});
});

describe("the root manifest, which is all that a git install reads", () => {
	const root = manifestIn(ROOT);

	it("has the packages' third-party dependencies, at the same ranges", async () => {
		const manifests = await Promise.all(PUBLIC_PACKAGES.map(({ name }) => packed(name)));
		const needed = manifests
			.flatMap(({ dependencies = {} }) => Object.entries(dependencies))
			.filter(([name]) => !name.startsWith("@piw/"))
			.map((entry) => entry.join(" "));
		// The loader is never packed, so nothing fills its ranges in from the catalog.
		const catalog = readFileSync(join(ROOT, "pnpm-workspace.yaml"), "utf8");
		for (const name of Object.keys(manifestIn(join(ROOT, "packages/source-entry")).dependencies))
			needed.push(`${name} ${catalog.match(`\n  ${name}: (.*)`)[1]}`);
		const listed = { ...root.dependencies, ...root.peerDependencies };
		expect(new Set(Object.entries(listed).map((entry) => entry.join(" ")))).toEqual(
			new Set(needed),
		);
	});

	it("has the version that `piw --version` prints", () => {
		expect(root.version).toBe(manifestIn(join(ROOT, "packages/cli")).version);
	});

	it("has Pi's own packages as peers, since Pi warns about them as dependencies", () => {
		expect(Object.keys(root.dependencies).join()).not.toMatch(/@earendil-works|typebox/);
	});
});
