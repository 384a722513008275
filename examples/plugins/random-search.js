// The custom optimizer from the EvoPreprocess paper: every generation is drawn afresh, uniformly.
export const optimizers = {
  "uniform-random": {
    parameters: {},
    needsRealGenes: true,
    start: () => null,
    ask: (_state, { space, population, random }) =>
      Array.from({ length: population }, () => Float32Array.from({ length: space.size }, () => random())),
    tell() {},
  },
};
