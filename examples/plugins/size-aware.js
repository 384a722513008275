// The custom sampling objective from the EvoPreprocess paper: the error, times the sample's relative size.
// It suits a metric whose best score is 1, such as accuracy.
export const objectives = {
  "size-aware": ({ score, choice, rows }) => {
    const kept = choice.weights?.reduce((total, copies) => total + copies, 0) ?? rows;
    return ((1 - score) * kept) / rows;
  },
};
