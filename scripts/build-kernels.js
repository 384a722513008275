import { readFile, writeFile } from "node:fs/promises";
import asc from "assemblyscript/asc";

const ENTRY = "shared/core/numeric/kernels/index.ts";
const OUTPUT = "shared/core/numeric/compiled-kernels.ts";
const FLAGS = "-O3 --enable simd --runtime stub --importMemory --noAssert --use abort= --bindings esm";

/** Compiles the kernels into a typed module, so that the core needs no file access to load them. */
export async function buildKernels() {
  const files = {};
  const { error, stderr } = await asc.main([ENTRY, "--outFile", "kernels.wasm", ...FLAGS.split(" ")], {
    writeFile: (name, contents) => {
      files[name] = contents;
    },
  });
  if (error) throw new Error(stderr.toString());
  const signatures = [...files["kernels.d.ts"].matchAll(/^export declare function (.*)$/gm)];
  const text = [
    `export interface Kernels {\n${signatures.map((match) => `  ${match[1]}\n`).join("")}}`,
    `export const compiledKernels: string = "${Buffer.from(files["kernels.wasm"]).toString("base64")}";\n`,
  ].join("\n");
  if ((await readFile(OUTPUT, "utf8").catch(() => "")) !== text) await writeFile(OUTPUT, text);
}
