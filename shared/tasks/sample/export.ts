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
def resample(table, y, columns, mixed, never_mixed, fill, copies, borderline, under_sample_only, **policy):
    """Drops or copies each row by how far its label is trusted, then mixes new rows from trusted neighbours."""
    y, random = asarray(y), default_rng(0)
    points = scale(clone(columns).fit_transform(table))
    classes = list(classes_of(points, y, **policy))
    largest = max(len(members) for members, _, _ in classes)
    parents, others = [], []
    for members, trust, growth in classes:
        size, extra = len(members), growth * (1 + fill) - 1
        times = growth / max(each[2] for each in classes) if under_sample_only else 1 + copies * extra
        kept = members.repeat((trust * times + random.random(size)).astype(int))
        parents.append(kept if len(kept) else members)
        others.append(parents[-1])
        most = max(largest - size, size * ((largest / size) ** 0.5 * (1 + MOST_FILL) - 1))
        wanted = 0 if under_sample_only else int(0.5 + min(most, size * extra * (1 - copies)))
        # A large class is cut into random blocks, which have neighbours of their own.
        blocks = array_split(random.permutation(size), -(-size // ${BLOCK_ROWS}))
        for at, block in enumerate(blocks):
            chances = where(block < size // 2, 1, 1 - borderline) + 1e-9
            drawn = random.choice(len(block), (wanted + at) // len(blocks), p=chances / chances.sum())
            nearest = zeros((1, 1), int)
            if size > 1:
                nearest = NearestNeighbors(n_neighbors=min(${NEIGHBOURS}, size - 1)).fit(points[members[block]]).kneighbors()[1]
            pairs = block[drawn], block[nearest[drawn, random.integers(nearest.shape[1], size=len(drawn))]]
            both_kept = random.random(len(drawn)) < minimum(trust[pairs[0]], trust[pairs[1]])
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
    copies: policy.copies,
    borderline: policy.borderline,
    under_sample_only: underSampleOnly,
  };
  script.constant("MOST_FILL", policy.fill > 0 ? GREATEST.fill : 0);

  script.define(
    RESAMPLE,
    "numpy.minimum numpy.array_split numpy.floor numpy.where numpy.zeros numpy.asarray numpy.concatenate numpy.random.default_rng sklearn.neighbors.NearestNeighbors",
  );
  const sampler = script.call("imblearn.FunctionSampler", {
    func: script.name("resample"),
    kw_args: script.call("dict", keywords),
    validate: false,
  });
  return { before: [["sample", sampler]] };
};
