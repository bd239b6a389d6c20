import type { Installation } from "./subject.js";

export function fromDebian(name: string, program: string): Installation {
  return {
    probe: `command -v ${program}`,
    command: `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${name}`,
  };
}

/** Each gets an environment of its own. `extras` are packages that it needs and does not ask for. */
export function fromCondaForge(name: string, version: string, ...extras: string[]): Installation {
  const prefix = `evidence/systems/conda/${name}`;
  const packages = [`${name}=${version}`, ...extras].map((one) => `'${one}'`).join(" ");
  return {
    probe: `ls ${prefix}/conda-meta/${name}-${version}-*`,
    command: `micromamba create -y -q -p "$PWD/${prefix}" -c conda-forge ${packages}`,
    bin: `${prefix}/bin`,
  };
}

/** A package of evidence/systems/package.json. `npm ci` refuses its lockfile, which has only Linux's Backlog.md. */
export function fromNpm(name: string, ...flags: string[]): Installation {
  return {
    probe: `npm ls --prefix evidence/systems --depth 0 ${name}`,
    command: ["npm install --prefix evidence/systems --no-save --ignore-scripts", ...flags].join(" "),
    bin: "evidence/systems/node_modules/.bin",
  };
}
