import type { Offer } from "./api";

/** A figure as the server defines it. The page reads only its size. */
export interface PlotlyFigure {
  data: object[];
  layout: { height: number; meta?: { min_width?: number } };
}

/** A point of a figure may carry an offer, which a click accepts. */
interface Plot {
  on(name: "plotly_click", listener: (event: { points: { customdata?: Offer }[] }) => void): void;
}

interface Plotly {
  newPlot(element: HTMLElement, data: object[], layout: object, config: object): Promise<Plot>;
  purge(element: HTMLElement): void;
}

declare global {
  interface Window {
    Plotly?: Plotly;
  }
}

let loading: Promise<Plotly> | undefined;

/** The server supplies plotly.js from its Python package, so that the two versions agree. */
export function loadPlotly() {
  return (loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = "/plotly.min.js";
    script.onload = script.onerror = () => {
      if (window.Plotly) return resolve(window.Plotly);
      loading = undefined;
      reject(new Error("The figure could not be loaded. Reload the page to try again."));
    };
    document.head.append(script);
  }));
}

export async function draw(element: HTMLElement, figure: PlotlyFigure, fileName: string) {
  const plotly = await loadPlotly();
  // Plotly writes into what it is given, and the figure is cached.
  const { data, layout } = structuredClone(figure);
  return plotly.newPlot(element, data, layout, {
    responsive: true,
    displaylogo: false,
    showSendToCloud: false,
    showTips: false,
    modeBarButtons: [["toImage"]],
    toImageButtonOptions: { filename: fileName, scale: 3 },
  });
}
