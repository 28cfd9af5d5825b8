// Bundles the player and the studio, each into one page in walkon's package. Usage: node build.js [PACKAGE_FOLDER]
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
// Browsers turn CRLF into LF before they hash an inline script.
const read = async (path) => (await readFile(here(path), "utf8")).replaceAll("\r\n", "\n");
const allowed = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

async function bundle(entry, options = {}) {
  const settings = { bundle: true, minify: true, write: false, format: "iife", target: "es2022", ...options };
  const { outputFiles } = await build({ entryPoints: [here(entry)], ...settings });
  return outputFiles[0].text;
}

const notice = `/*! This page includes three.js.\n\n${await read("node_modules/three/LICENSE")}*/`;
const icon = `data:image/svg+xml,${encodeURIComponent((await read("src/icon.svg")).trim())}`;

async function writePage(folder, output, permission) {
  const script = await bundle(`${folder}/main.js`, { banner: { js: notice }, legalComments: "none" });
  const style = await bundle(`${folder}/style.css`);
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    "img-src data:",
    permission,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const parts = { policy, icon, script, style };
  const page = (await read(`${folder}/page.html`)).replace(/@(policy|icon|script|style)@/g, (_, name) => parts[name]);
  await writeFile(join(process.argv[2] ?? here("../src/walkon"), output), page);
}

await writePage("src", "render/player.bundle.html", "media-src data:");
await writePage("src/studio", "server/studio/studio.bundle.html", "connect-src 'self'");
await writePage("src/puppetry", "server/studio/puppetry.bundle.html", "connect-src 'self'");
