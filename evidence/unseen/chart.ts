import { Markup, markup } from "../../text/markup.js";
import { PROFILES, type Profile } from "./faults/catalogue.js";
import { catchRates, type Results, scaleOf } from "./results.js";

const [WIDTH, HEIGHT] = [960, 580];
const PANEL = { width: 240, height: 160, across: 312, down: 250, left: 64, top: 108, columns: 3 };
const TITLE = "Unseen faults that the default check catches, and how soon";
/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
const SERIES = [
  { name: "previous release", colour: "#d55e00", dashes: "5 4" },
  { name: "this release", colour: "#0072b2", dashes: "none" },
];

const STYLE = new Markup(`text { font: 12px system-ui, "DejaVu Sans", sans-serif; fill: #1c2128; }
.title { font-size: 16px; font-weight: bold; } .name { font-size: 14px; font-weight: bold; } .faint { fill: #57606a; }
.grid { stroke: #e3e6ea; } path, polyline { fill: none; }`);

function cell(place: number, content: Markup): Markup {
  const left = PANEL.left + PANEL.across * (place % PANEL.columns);
  const top = PANEL.top + PANEL.down * Math.floor(place / PANEL.columns);
  return markup`<g transform="translate(${left} ${top})">\n${content}</g>\n`;
}

function panel(profile: Profile, builds: Results[]): Markup {
  const { unit, marks } = scaleOf(profile);
  const own = builds.map(({ outcomes }) => outcomes.filter((outcome) => outcome.profile === profile));
  const x = (place: number): number => (PANEL.width * place) / marks.length;
  const y = (percent: number): number => Math.round(PANEL.height * (1 - percent / 100));
  const across = [...marks.map((mark) => mark.toLocaleString("en")), "all"].map(
    (label, place) =>
      markup`<text x="${x(place)}" y="${PANEL.height + 20}" text-anchor="middle">${label}</text>\n`,
  );
  const up = [0, 25, 50, 75, 100].map(
    (tick) =>
      markup`<path class="grid" d="M0 ${y(tick)}H${PANEL.width}"/><text x="-10" y="${y(tick) + 4}" text-anchor="end">${tick}%</text>\n`,
  );
  const lines = SERIES.slice(0, builds.length).map(({ colour, dashes }, index) => {
    const rates = catchRates(own[index] ?? []);
    const points = rates.map((rate, place) => `${x(place)},${y(rate)}`).join(" ");
    const dots = rates.map(
      (rate, place) => markup`<circle cx="${x(place)}" cy="${y(rate)}" r="${4 - index}" fill="${colour}"/>`,
    );
    return markup`<polyline points="${points}" stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"/>${dots}\n`;
  });
  return markup`<text class="name" y="-16">${profile}: ${own[0]?.length ?? 0} faults</text>
${across}${up}${lines}<text class="faint" x="${PANEL.width / 2}" y="${PANEL.height + 38}" text-anchor="middle">within so many ${unit}</text>\n`;
}

/** A panel for each profile, with a line for each build: the one before, and then the one after if it is given. */
export function catchRateChart(builds: [Results, ...Results[]]): string {
  const key = SERIES.slice(0, builds.length).map(
    ({ name, colour, dashes }, index) =>
      markup`<path d="M0 ${60 + 28 * index}h32" stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"/><text x="42" y="${64 + 28 * index}">${name}</text>\n`,
  );
  return markup`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}">
<title>${TITLE}</title>
<style>${STYLE}</style>
<rect width="${WIDTH}" height="${HEIGHT}" fill="#ffffff"/>
<text class="title" x="20" y="30">${TITLE}</text>
<text class="faint" x="20" y="50">The faults are model-written from the spec alone, with no sight of the suite. Seed ${builds[0].seed}.</text>
${PROFILES.map((profile, place) => cell(place, panel(profile, builds)))}${cell(PROFILES.length, markup`${key}`)}</svg>
`.source;
}
