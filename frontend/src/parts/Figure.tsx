import { useEffect, useRef, useState } from "preact/hooks";
import { draw, type PlotlyFigure } from "../plotly";
import { ErrorNotice } from "./Notice";

export function Figure({ figure, label }: { figure: PlotlyFigure; label: string }) {
  const canvas = useRef<HTMLDivElement>(null);
  const [error, setError] = useState<Error | null>(null);

  useEffect(() => {
    if (canvas.current) draw(canvas.current, figure, label).then(() => setError(null), setError);
  }, [figure, label]);

  useEffect(() => {
    const element = canvas.current;
    return () => void (element && window.Plotly?.purge(element));
  }, []);

  const { height, meta } = figure.layout;
  return (
    <figure class="figure" aria-label={label}>
      <ErrorNotice error={error} />
      <div ref={canvas} style={{ height: `${height}px`, minWidth: `${meta?.min_width ?? 0}px` }} />
    </figure>
  );
}
