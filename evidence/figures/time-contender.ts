// Prints the nanoseconds of a contender's first call in this process, and of each later one.

import { CONTENDERS } from "./contenders.js";
import { type Contest, caseOf } from "./contest.js";

const [name, contest] = JSON.parse(process.argv[2] as string) as [keyof typeof CONTENDERS, Contest];
const built = caseOf(contest);
const times: number[] = [];
while (times.length < contest.calls) times.push(await CONTENDERS[name](built));
console.log(JSON.stringify(times));
