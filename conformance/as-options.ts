import { sharedOptions } from "./options.js";

const NAMES = Object.keys(sharedOptions.shape).join("|");
const FLAG = new RegExp(`(?<=^|[ \`(])--(?:(avoid|claim)[ =]([\\w:-]+)|(${NAMES})\\b(?: (\\d+))?)`, "g");

/** A message of the command, for a caller of the API: each flag that it names becomes the option. */
export function asOptions(message: string): string {
  const reworded = (line: string): string =>
    line
      .replaceAll("--update-baseline", "updateBaseline: true")
      .replace(FLAG, (_, list?: string, item?: string, name?: string, number?: string) =>
        list ? `${list}: ["${item}"]` : number ? `${name}: ${number}` : `the option ${name}`,
      );
  // A line that begins with a bar is the adapter's own.
  return message.replace(/^(?! *\|).*/gm, reworded);
}
