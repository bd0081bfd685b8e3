import { type AnalysisSummary, api } from "../api";
import { classRange, count, date } from "../format";
import { DeleteButton } from "../parts/DeleteButton";
import { analysisUrl } from "../urls";

export function EarlierAnalyses({ analyses }: { analyses: AnalysisSummary[] }) {
  if (!analyses.length) return null;
  return (
    <section class="card earlier" aria-labelledby="earlier">
      <h2 id="earlier">Earlier analyses</h2>
      <ul class="entries">
        {analyses.map(({ id, spec, status, created_at }) => (
          <li key={id}>
            <a href={analysisUrl(id)}>
              <strong>
                {classRange(spec.classes ?? [])}
                {spec.items && `, ${count(spec.items.length, "item")}`}{" "}
                {status !== "done" && <span class={`badge ${status}`}>{status}</span>}
              </strong>
              <small>{[date(created_at), spec.treat].filter(Boolean).join(" · ")}</small>
            </a>
            <DeleteButton
              name={`the analysis of ${date(created_at)}`}
              consequence="Its models and class names will be removed. The data set stays."
              remove={() => api.deleteAnalysis(id)}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
