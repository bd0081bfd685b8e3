import { useEffect, useRef } from "preact/hooks";
import { type Analysis, type Column, isActive } from "../api";
import { classCount } from "../format";
import { Notice } from "../parts/Notice";
import { modelUrl } from "../urls";
import { Classes } from "./Classes";
import { Membership } from "./Membership";
import { Profiles } from "./Profiles";
import { Search } from "./Search";

interface Props {
  analysis: Analysis;
  nClasses: number;
  colours: string[];
  columns: Column[];
}

export function ModelSection({ analysis, nClasses, colours, columns }: Props) {
  const section = useRef<HTMLElement>(null);
  const models = analysis.result?.models ?? [];
  const model = models.find((model) => model.n_classes === nClasses);
  const awaited = isActive(analysis) && analysis.spec.classes?.includes(nClasses);

  // Bring the model into view, unless the user is flipping through models from within it.
  useEffect(() => {
    if (section.current?.contains(document.activeElement)) return;
    section.current?.focus({ preventScroll: true });
    section.current?.scrollIntoView();
  }, [nClasses]);

  return (
    <section ref={section} class="model" tabIndex={-1} aria-labelledby="model">
      <div class="card">
        <header>
          <h2 id="model">The model with {classCount(nClasses)}</h2>
          <nav class="segments" aria-label="Number of classes">
            {models.map(({ n_classes: k }) => (
              <a key={k} href={modelUrl(analysis.id, k)} aria-current={k === nClasses}>
                {k}
              </a>
            ))}
          </nav>
        </header>
        <div class="card-body stack">
          {!model && (
            <p class="empty">
              {awaited ? "This model is still being fitted." : "This analysis has no such model."}
            </p>
          )}
          {model?.flags.map((flag) => (
            <Notice key={flag.message} tone="warning">
              <strong>Not usable.</strong> {flag.message}
            </Notice>
          ))}
          {model?.class_shares && (
            <>
              <Classes
                key={nClasses}
                analysis={analysis}
                shares={model.class_shares}
                colours={colours}
              />
              <Profiles analysis={analysis} model={model} />
            </>
          )}
        </div>
      </div>
      {model?.class_shares && (
        <div class="model-details">
          {model.search && <Search search={model.search} />}
          <Membership analysisId={analysis.id} nClasses={nClasses} columns={columns} />
        </div>
      )}
    </section>
  );
}
