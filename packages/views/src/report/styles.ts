export const STYLES = `
:root {
	color-scheme: light dark;
	--page: #fff; --card: #f5f6f8; --text: #1c2128; --muted: #5b6470; --line: #d8dde3;
	--accent: #1f5fc4; --success: #17753a; --warning: #8a5a00; --error: #c5262f; --bar: #b3c4de;
}
@media (prefers-color-scheme: dark) {
	:root {
		--page: #14171c; --card: #1e232b; --text: #e4e8ee; --muted: #9aa4b2; --line: #343c48;
		--accent: #72aaff; --success: #5bc87d; --warning: #e3b341; --error: #ff7b72; --bar: #41526e;
	}
}
* { box-sizing: border-box; }
body {
	max-width: 62rem; margin: 0 auto; padding: 1.5rem 1.25rem 4rem;
	background: var(--page); color: var(--text);
	font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 1rem 0 0; font-size: 1.7rem; }
h1 span { margin-left: .5rem; padding: .1rem .6rem; border: 1px solid; border-radius: 1rem;
	font-size: .85rem; vertical-align: middle; white-space: nowrap; }
h2 { margin: 2.2rem 0 .8rem; padding-bottom: .3rem; border-bottom: 1px solid var(--line); font-size: 1.1rem; }
h3 { margin: .9rem 0 .3rem; font-size: .85rem; }
p { margin: .4rem 0; }
a { color: var(--accent); text-decoration: none; }
small, h3, dt, th, .muted, .legend, .axis { color: var(--muted); }
.success { color: var(--success); } .warning { color: var(--warning); }
.error { color: var(--error); } .accent { color: var(--accent); }
pre { max-height: 36rem; margin: .3rem 0; padding: .7rem .9rem; overflow: auto; border-radius: 6px;
	background: var(--card); font: 13px/1.45 ui-monospace, monospace; white-space: pre-wrap; }
.talk { margin-top: 1.4rem; color: var(--text); font-size: 1rem; }
.turn pre { max-height: 18rem; } .turn pre:empty { display: none; }
.turn.result { margin-left: 1.2rem; } .turn.result h3 { margin-top: .4rem; font-weight: 400; }
.turn:is(.error, .warning) h3 { color: inherit; }
.prose { white-space: pre-wrap; }
.notice { padding: .4rem .8rem; border-left: 3px solid var(--warning); background: var(--card); font-size: .85rem; }
.cards { display: flex; flex-wrap: wrap; gap: .6rem; margin: 1rem 0; }
.cards div { flex: 1 1 auto; padding: .5rem .9rem; border-radius: 6px; background: var(--card); }
dt { font-size: .8rem; } dd { margin: 0; font-weight: 600; }
.timeline { display: grid; grid-template-columns: fit-content(25%) 1fr; gap: .5rem 1rem; font-size: .85rem; }
.rows { padding: 2px 0; border-radius: 3px; background: var(--card); align-self: center; }
.row, .axis { position: relative; height: 14px; }
.row a { position: absolute; top: 1px; bottom: 1px; min-width: 2px; border-radius: 2px;
	box-shadow: inset -1px 0 var(--card); }
.row a, .legend i, .share i { background: var(--bar); }
.row .critical, .legend .critical { z-index: 1; background: var(--accent); }
.row .failed, .row .blocked, .legend .failed {
	background: repeating-linear-gradient(135deg, var(--error) 0 4px, transparent 4px 6px); }
.row .critical:is(.failed, .blocked) { outline: 2px solid var(--accent); }
.axis span { position: absolute; padding-left: .25rem; border-left: 1px solid var(--line);
	font-size: .75rem; white-space: nowrap; }
.legend { margin-top: 1rem; font-size: .8rem; text-align: right; }
.legend i { display: inline-block; width: 1.2rem; height: .6rem; margin: 0 .35rem 0 .9rem; border-radius: 2px; }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); gap: .8rem; }
figure { margin: 0; padding: .7rem .9rem; border-radius: 6px; background: var(--card); font-size: .9rem; }
svg { display: block; width: 100%; height: 5rem; margin: .5rem 0 .2rem; overflow: visible; border-block: 1px solid var(--line); }
polygon { fill: var(--accent); opacity: .15; }
polyline { fill: none; stroke: var(--accent); stroke-width: 2; vector-effect: non-scaling-stroke; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .5rem; text-align: right; white-space: nowrap; }
th { font-size: .8rem; font-weight: 400; }
.costs tr > :first-child { padding-left: 0; text-align: left; white-space: normal; }
.share { width: 30%; } .costs tr > :last-child { padding-left: 1.5rem; text-align: left; }
.share i { display: block; height: .6rem; border-radius: 2px; }
@media (max-width: 36rem) { .costs tr > :last-child { display: none; } }
.records { max-height: 36rem; overflow: auto; font-size: .9rem; }
.records :is(th, td) { padding-left: 0; border-bottom: 1px solid var(--line); text-align: left;
	vertical-align: top; white-space: normal; overflow-wrap: break-word; }
details.whole { margin-top: .5rem; border: 0; color: var(--muted); font-size: .85rem; }
details { border-bottom: 1px solid var(--line); }
details > div { padding: 0 0 .6rem 1.1rem; }
summary { padding: .3rem 0; cursor: pointer; }
summary small { margin-left: .5rem; }
:target { scroll-margin-top: 3rem; }
`;
