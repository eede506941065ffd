// Each src/<widget>/index.ts becomes <widget>.js and <widget>.css inside the Python package.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "../poe_nb/widgets/static";
const entryPoints = readdirSync("src")
  .map((name) => ({ in: `src/${name}/index.ts`, out: name }))
  .filter((entry) => existsSync(entry.in));

const { metafile } = await build({
  entryPoints,
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
  banner: {
    js: "/* Built from widgets/src. Includes parts of d3: see THIRD_PARTY_LICENSES.txt. */",
  },
  logLevel: "info",
});

const bundled = Object.values(metafile.outputs)
  .flatMap((output) => Object.keys(output.inputs))
  .flatMap((path) => path.match(/node_modules\/([^/]+)/)?.[1] ?? []);
const notices = [...new Set(bundled)]
  .sort()
  .map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);
writeFileSync(`${outdir}/THIRD_PARTY_LICENSES.txt`, notices.join("\n\n"));
