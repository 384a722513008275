import { describe, expect, test } from "vitest";
import { InputError } from "../../shared/core/errors.ts";
import { checkPrototype, derivePrototypes } from "../../shared/tasks/pipeline/search/prototypes.ts";

describe("rules", () => {
  test("the paper's three sets give its five prototypes", () => {
    expect(derivePrototypes(["framework", "heuristic", "learnt"]).sort()).toEqual([
      "IEDFR",
      "IEDRF",
      "IENFR",
      "IENRF",
      "IERDF",
    ]);
  });

  test("the framework's alone give I, E and every order of the other four", () => {
    const prototypes = derivePrototypes(["framework"]);
    expect(new Set(prototypes).size).toBe(24);
    for (const prototype of prototypes) expect(prototype).toMatch(/^IE[NDFR]{4}$/);
  });

  test("a user's own can order steps or keep them apart", () => {
    expect(derivePrototypes(["RN", "ND", "DF"])).toEqual(["IERNDF"]);
    expect(derivePrototypes(["N/D", "N/F", "N/R", "DF", "FR"])).toEqual(["IEDFR"]);
  });

  test.each(["NN", "NX", "N<F", "NFR", "", "NE", "E/F", "EI", "constructor"])("%j is refused", (rule) => {
    expect(() => derivePrototypes([rule])).toThrow(InputError);
  });

  test.each(["", "NN", "NI", "EI", "IENFN", "ienf"])("%j is no prototype", (prototype) => {
    expect(() => checkPrototype(prototype)).toThrow(InputError);
  });
});
