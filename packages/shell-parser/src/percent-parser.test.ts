import { expect, it } from "vitest";
import { percentParser } from "./index.ts";

const read = (text) => percentParser()({ stream: "stderr", text });

it.each([
	["42%", 42],
	["0%", 0],
	["done: 42.5 %", 42.5],
	["42,5\u00a0%", 42.5],
	["Working...42%", 42],
	["[ 42%] Building", 42],
	["\x1b[32m42\x1b[0m%", 42],
	["cpu 250%, 42% done, disk 90%", 42],
	["10%\r20%\r30%", 30],
	["Epoch 2/10:  67%|██████▋   | 2/3 [00:00<00:00,  6.65it/s]", 67],
	["      1,694,912  80%    1.47MB/s    0:00:00  ", 80],
	["####################                   27.9%", 27.9],
	[" 60 4882k   60 2929k    0     0  2891k      0  0:00:01  0:00:01 --:--:-- 2892k", 60],
	["100 4882k  100 4882k    0     0  2421k      0  0:00:02  0:00:02 --:--:-- 2422k", 100],
	["a%20b.iso            20%[===>                ] 984.56K  1.93MB/s", 20],
])("reads %j as %d percent", (text, completed) => {
	expect(read(text).data).toMatchObject({ completed, total: 100, unit: "%" });
});

it.each([
	"101%",
	"1042%",
	"1,042%",
	"change -5%",
	"change +5%",
	".5%",
	"https://example.com/?q=10%2F20",
	"  % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current",
	"100 2929k    0 2929k    0     0  2896k      0 --:--:--  0:00:01 --:--:-- 2897k",
	"1 2 3 4 5 6 7 8 9 10 11 12",
])("finds no percentage in %j", (text) => {
	expect(read(text)).toBeUndefined();
});
