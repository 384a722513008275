// The package's main module would load every generator and node:crypto; its typings omit this one.
declare module "seedrandom/lib/alea.js" {
  export default function alea(
    seed: string,
    options: { state: true | import("./random.ts").RandomState },
  ): import("./random.ts").Random;
}
