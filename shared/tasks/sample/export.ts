import { rowByRow } from "../../core/policy/again.ts";
import { GREATEST } from "../../core/policy/policy.ts";
import { BLOCK_ROWS, NEIGHBOURS } from "../../core/resampling/points.ts";
import { HOURS, namesOf } from "../../core/table/table.ts";
import type { Exporter } from "../../export/exporter.ts";
import { exportFixedColumns } from "../../export/preparation.ts";
import { definePolicy } from "../common/policy-export.ts";
import type { SampleStep } from "./search/index.ts";

const CLASSICS: Record<string, string> = {
  tomek: "imblearn.under_sampling.TomekLinks",
  enn: "imblearn.under_sampling.EditedNearestNeighbours",
  smote: "imblearn.over_sampling.SMOTE",
  borderline: "imblearn.over_sampling.BorderlineSMOTE",
  "smote-tomek": "imblearn.combine.SMOTETomek",
  "smote-enn": "imblearn.combine.SMOTEENN",
};

const RESAMPLE = `
def resample(table, y, columns, mixed, never_mixed, fill, under_sample_only, **policy):
    """Drops each class's likeliest mislabelled rows, then mixes new rows from neighbours that were kept."""
    y, random = asarray(y), default_rng(0)
    points = scale(clone(columns).fit_transform(table))
    classes = list(classes_of(points, y, **policy))
    largest = max(len(members) for members, _, _ in classes)
    parents, others = [], []
    for members, dropped, growth in classes:
        size, kept = len(members), members[dropped:]
        if under_sample_only:
            thinned = kept[random.random(len(kept)) < growth / max(each[2] for each in classes)]
            kept = thinned if len(thinned) else members
        parents.append(kept)
        others.append(kept)
        most = max(largest - size, size * ((largest / size) ** 0.5 * (1 + MOST_FILL) - 1))
        wanted = 0 if under_sample_only else int(0.5 + min(most, size * (growth * (1 + fill) - 1)))
        # A large class is cut into random blocks, which have neighbours of their own.
        blocks = array_split(random.permutation(size), -(-size // ${BLOCK_ROWS}))
        for at, block in enumerate(blocks):
            drawn = random.integers(len(block), size=(wanted + at) // len(blocks))
            nearest = zeros((1, 1), int)
            if size > 1:
                nearest = NearestNeighbors(n_neighbors=min(${NEIGHBOURS}, size - 1)).fit(points[members[block]]).kneighbors()[1]
            pairs = block[drawn], block[nearest[drawn, random.integers(nearest.shape[1], size=len(drawn))]]
            both_kept = (pairs[0] >= dropped) & (pairs[1] >= dropped)
            parents.append(members[pairs[0][both_kept]])
            others.append(members[pairs[1][both_kept]])
    parents, others = concatenate(parents), concatenate(others)
    gaps = random.random(len(parents))
    nearer = where(gaps < 0.5, parents, others)

    def is_whole(values):
        return not (values % 1 > 0).any()

    def mix(values):
        between = values[parents] + gaps * (values[others] - values[parents])
        return where(isna(between), values[nearer], floor(between + 0.5) if is_whole(values) else between)

    rows = table.iloc[nearer].reset_index(drop=True)
    for name in mixed + never_mixed:
        values = table[name].to_numpy()
        rows[name] = mix(values) if name in mixed else values[parents]
    return rows, mix(y) if len(classes) == 1 and not is_whole(y) else y[nearer]`;

export const exportSampling: Exporter<SampleStep> = ({ method, policy, underSampleOnly }, context) => {
  const { script } = context;
  if (method === "paper") throw rowByRow();
  if (Object.hasOwn(CLASSICS, method)) {
    const seeded = CLASSICS[method].includes("SMOTE");
    return {
      needsNumbers: true,
      steps: [["sample", script.call(CLASSICS[method], { random_state: seeded ? 0 : undefined })]],
    };
  }
  if (!policy) return {};
  const numbers = context.columns.filter(({ type }) => type === "number" || type === "date");
  const neverMixed = numbers.filter(({ type, unit }) => type === "date" || unit === HOURS);
  const keywords = {
    columns: exportFixedColumns(context)[1],
    mixed: namesOf(numbers.filter((column) => !neverMixed.includes(column))),
    never_mixed: namesOf(neverMixed),
    ...definePolicy(policy, context),
    fill: policy.fill,
    under_sample_only: underSampleOnly,
  };
  script.constant("MOST_FILL", policy.fill > 0 ? GREATEST.fill : 0);

  script.define(
    RESAMPLE,
    "numpy.array_split numpy.floor numpy.where numpy.zeros numpy.asarray numpy.concatenate numpy.random.default_rng sklearn.neighbors.NearestNeighbors",
  );
  const sampler = script.call("imblearn.FunctionSampler", {
    func: script.name("resample"),
    kw_args: script.call("dict", keywords),
    validate: false,
  });
  return { before: [["sample", sampler]] };
};
