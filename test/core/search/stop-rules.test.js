import { expect, test } from "vitest";
import { asStored } from "../../../shared/core/codec.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { Search } from "../../../shared/core/search/search.ts";
import { planOf } from "../optimizers/problems.js";

/** Gives all ten candidates of each generation one loss, and restores the search between generations. */
function ending(rules, losses) {
  const plan = planOf({ name: "ga", evaluations: 10 * losses.length, ...rules });
  let search = new Search(plan, randomStream(0));
  while (!search.done) {
    expect(search.outcome.stoppedBy).toBeUndefined();
    search.advance({ losses: new Float64Array(10).fill(losses[search.outcome.generations]) });
    search = new Search(plan, asStored(search.checkpoint()));
  }
  return [search.outcome.stoppedBy, search.outcome.evaluations];
}

test.each([
  ["the budget, by default", {}, [1, 1, 1, 1], ["budget", 40]],
  ["a loss that is reached exactly", { stopAtLoss: 0 }, [2, 1, 0, -1], ["loss", 30]],
  ["the budget, if the loss is never reached", { stopAtLoss: 0 }, [2, 1], ["budget", 20]],
  ["a loss that is reached in the last generation", { stopAtLoss: 1 }, [2, 1], ["loss", 20]],
  ["patience, which a tie does not renew", { patience: 2 }, [3, 4, 2, 2, 2, 1], ["patience", 50]],
  ["patience, if every candidate fails", { patience: 2 }, Array(5).fill(Infinity), ["patience", 20]],
])("a search stops on %s", (_, rules, losses, expected) => {
  expect(ending(rules, losses)).toEqual(expected);
});
