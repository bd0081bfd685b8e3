import { count, date, percent } from "../format";
import { DeleteButton } from "../parts/DeleteButton";
import { studyUrl } from "../urls";
import { type Study, studyApi } from "./api";

export function StudyList({ studies }: { studies: Study[] }) {
  return (
    <ul class="card entries">
      {studies.map((study) => (
        <li key={study.id}>
          <a href={studyUrl(study.id)}>
            <strong>
              {study.title}{" "}
              {study.status !== "done" && (
                <span class={`badge ${study.status}`}>
                  {study.status}, {percent(study.progress.fraction)} done
                </span>
              )}
            </strong>
            <small>{describe(study)}</small>
          </a>
          <small>{date(study.created_at)}</small>
          <DeleteButton
            name={study.title}
            consequence="The study and all its replications will be removed."
            remove={() => studyApi.delete(study.id)}
          />
        </li>
      ))}
    </ul>
  );
}

export function describe({ n_total, n_classes, dataset_name }: Study) {
  const samples = count(n_total, "simulated data set");
  return n_classes ? `${samples} from a model of ${dataset_name} (K = ${n_classes})` : samples;
}
