import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { build, type Plugin } from "esbuild";

interface Manifest {
  name: string;
  version: string;
  bin: Record<string, string>;
  exports: Record<string, string>;
}

/** What the command reads at run time, or points the user to. */
const FILES = ["LICENSE", "bench/baselines", "examples/starters", "python/client", "spec"];
const CODE = ["bench", "cli", "conformance", "graphs", "src", "text"];

// CommonJS dependencies need `require`, `__filename` and `__dirname`.
const BANNER = `import { createRequire as __createRequire } from "node:module";
import { pathToFileURL as __pathToFileURL } from "node:url";
const require = __createRequire(import.meta.url);
const __manifest = __pathToFileURL(require.resolve("dagcheck/package.json"));`;

/**
 * Keeps two things as Node has them. `import.meta.url` is the file's own URL in dist/, whichever chunk it is in.
 * And `import()` of a CommonJS package gives its exports by name, where esbuild gives only `default`.
 */
const AS_IN_NODE: Plugin = {
  name: "as-in-node",
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const built = posix.join("dist", posix.relative(".", path)).replace(/ts$/, "js");
      const url = `new URL(${JSON.stringify(built)}, __manifest).href`;
      const contents = readFileSync(path, "utf8")
        .replaceAll("import.meta.url", url)
        .replaceAll(/(?<!typeof )import\("[^."][^"]*"\)/g, "$&.then((all) => ({ ...all.default, ...all }))");
      return { contents, loader: "ts" };
    });
  },
};

/** The programs that the source starts by their path, as `"dist/a.js"` or `new URL("a.js", …)`. */
function programs(): string[] {
  const sources = CODE.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => join(folder, file)),
  ).filter((file) => file.endsWith(".ts") && !/\.test\.|fixtures/.test(file));
  return sources.flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/"(dist\/[^"]+\.js)"|new URL\("([^"]+\.js)"/g)].map(
      ([, fromRoot, beside = ""]) => fromRoot ?? join("dist", dirname(file), beside),
    ),
  );
}

function licences(inputs: string[]): string {
  const packages = new Set(
    inputs.flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  return [...packages]
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
      const notices = texts.map((file) => readFileSync(join(folder, file), "utf8"));
      return [`==== ${name} ${version} (${license})`, ...notices].join("\n\n");
    })
    .join("\n\n");
}

/** Writes the package to `folder`, laid out as on npm but with its dependencies bundled. Run it in the project's root. */
export async function bundle(folder: string): Promise<void> {
  const { name, version, bin, exports }: Manifest = JSON.parse(readFileSync("package.json", "utf8"));
  const named = [...Object.values({ ...bin, ...exports }), ...programs()].filter((file) =>
    file.endsWith(".js"),
  );
  const { metafile } = await build({
    entryPoints: [...new Set(named.map((file) => posix.relative("dist", file).replace(/js$/, "ts")))],
    outbase: ".",
    outdir: join(folder, "dist"),
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: ["vitest"],
    // Its main file is UMD, whose imports esbuild cannot follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    define: { __filename: "import.meta.filename", __dirname: "import.meta.dirname" },
    banner: { js: BANNER },
    plugins: [AS_IN_NODE],
    metafile: true,
  });
  const filter = (path: string): boolean => !/\.ts$|__pycache__/.test(path);
  for (const path of FILES) cpSync(path, join(folder, path), { recursive: true, filter });
  const manifest = { name, version, type: "module", bin, exports };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  writeFileSync(join(folder, "THIRD_PARTY_LICENSES"), licences(Object.keys(metafile.inputs)));
}
