import { expect, it } from "vitest";
import { renderMermaid } from "./index.ts";
import { HOSTILE, UNSAFE } from "./runs.fixture.ts";

it("draws stages, containers, loops and each kind of edge", () => {
	const step = { kind: "single", parent: "fix", grows: "per-round" as const };
	const chart = renderMermaid({
		width: 8,
		groups: [
			{ id: "plan", kind: "single" },
			{ id: "scan", kind: "foreach", width: 4 },
			{ id: "fix", kind: "loop", maxRounds: 3 },
			{ id: "fix.edit", ...step },
			{ id: "fix.check", ...step },
			{ id: "end", kind: "checkpoint" },
		],
		edges: [
			{ from: "plan", to: "scan", kind: "data" },
			{ from: "scan", to: "fix", kind: "order" },
			{ from: "fix", to: "fix.edit", kind: "route" },
			{ from: "fix.edit", to: "fix.check", kind: "data" },
			{ from: "fix", to: "end", kind: "route", label: "ok" },
		],
	});
	expect(chart).toMatchInlineSnapshot(`
		"flowchart TD
		  n1("plan<br/>(single)")
		  n2[["scan<br/>(foreach, 4 at a time)"]]
		  subgraph n3["fix · loop, up to 3 rounds"]
		    n4("fix.edit<br/>(single)")
		    n5("fix.check<br/>(single)")
		    n5 -.->|"next round"| n4
		  end
		  n6{{"end<br/>(checkpoint)"}}
		  n1 --> n2
		  n2 -.-> n3
		  n4 --> n5
		  n3 -->|"ok"| n6"
	`);
});

it("lets no name or label reach Mermaid as syntax", () => {
	const id = `"] click n1 %%{init}%% \`*a*\` $$x$$ fa:fa-car #35; | direction LR ${HOSTILE}`;
	const chart = renderMermaid({
		width: 1,
		groups: [{ id, kind: "constructor" }],
		edges: [{ from: id, to: id, kind: "route", label: id }],
	});
	const text = String.raw`(?:[\w .,/-]|#\d+;|[^\0-~])+`;
	expect(chart).toMatch(
		new RegExp(
			String.raw`^flowchart TD\n  n1\["${text}<br/>\(constructor\)"\]\n  n1 -->\|"${text}"\| n1$`,
		),
	);
	expect(chart).not.toMatch(UNSAFE);
	expect(chart).not.toContain("direction LR");
});
