"""The gait report: one page with no script, no network and no picture but its own SVG."""

from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path

from walkon.gait.lab.analysis import Analysis, Spread
from walkon.gait.lab.angles import ANGLES, PROFILE_ANGLES
from walkon.gait.lab.bands import normal_measures
from walkon.gait.lab.measures import MEASURES
from walkon.gait.lab.results import ENERGY_BASIS, VARIABILITY_MEASURES, unavailable
from walkon.render.report_charts import curve_chart, footfall_chart, profile_chart, title_of

_STYLE = Path(__file__).with_suffix(".css")
_NONE = "\u2013"
# Each unit as it is shown: a factor, decimals and a name.
_SHOWN = {"m/s": (1, 2, "m/s"), "m": (1, 2, "m"), "s": (1, 2, "s"), "%": (1, 1, "% of cycle"), "deg": (1, 1, "°")}
_IN_MILLIMETRES = ("step_width", "toe_clearance", "circumduction", "centre_of_mass_vertical", "centre_of_mass_sideways")
_TIME_AND_DISTANCE = tuple(MEASURES)[: tuple(MEASURES).index("toe_clearance")]
_KEY = "".join(
    f'<span><svg viewBox="0 0 30 12" aria-hidden="true"><path class="{kind}" d="{path}"/></svg>{words}</span>'
    for kind, path, words in (
        ("curve left", "M0 6H30", "Left"),
        ("curve right", "M0 6H30", "Right"),
        ("band normal", "M0 0H30V12H0z", "Normal, mean ± 1 SD"),
    )
)
_CREDITS = (
    "Normal bands are a regression on speed and leg length, fitted to the data of Fukuchi et al. 2018 (young adults) "
    "and Schwartz et al. 2008 (children). Normal stride and step width are from Lencioni et al. 2019. The Gait Profile "
    "Score is that of Baker et al. 2009. walkon is not a medical device, and this report is not a diagnosis."
)


def headlines(analysis: Analysis) -> dict[str, tuple[str, str]]:
    """The main figures by title, each as a number and its unit."""
    figures = {
        "Speed": (analysis.speed, 2, "m/s"),
        "Cadence": (analysis.cadence, 0, "steps/min"),
        "Stride length": (analysis.stride_length, 2, "m"),
        "Gait Profile Score": (analysis.gps, 1, "degrees"),
        "Energy (estimate)": (analysis.energy.joules_per_kg_metre if analysis.energy else None, 1, "J/kg/m"),
    }
    return {
        title: (_number(value, decimals), "" if value is None else unit)
        for title, (value, decimals, unit) in figures.items()
    }


def report_html(analysis: Analysis, source: str) -> str:
    subject = escape(" in ".join(filter(None, (analysis.person, source))))
    cards = (
        f"<div><dt>{title}</dt><dd>{value} <small>{unit}</small></dd></div>"
        for title, (value, unit) in headlines(analysis).items()
    )
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
            f"<title>Gait report: {subject}</title>",
            f"<style>\n{_STYLE.read_text(encoding='utf-8')}</style>",
            f'<header><h1>Gait report</h1><p>{subject}</p><p class="aside">{_conditions(analysis)}</p></header>',
            f"<main><dl>{''.join(cards)}</dl>",
            *(
                f'<section class="whole"><h2>{title}</h2>{body}</section>'
                for title, body in _sections(analysis)
                if body
            ),
            f"</main><footer><p>{_CREDITS}</p></footer>\n</html>\n",
        ]
    )


def _sections(analysis: Analysis) -> Iterable[tuple[str, str]]:
    usual = {}
    if analysis.dimensionless_speed and analysis.leg_length and not analysis.running:
        usual = normal_measures(analysis.dimensionless_speed, analysis.leg_length)
    timing = [name for name in _TIME_AND_DISTANCE if name != "flight" or analysis.running]
    legend = "Mean ± SD between strides. Normal is for this speed and leg length. CV is the coefficient of variation."
    yield "Time and distance", (table := _table(analysis, timing, usual)) and table + _aside(legend)
    if analysis.events:
        legend = "A bar is a foot on the ground. A pale one begins no stride that was counted."
        yield "Footfalls", f'<div class="wide">{footfall_chart(analysis)}</div>{_aside(legend)}'
    if seen := [name for name in ANGLES if name in analysis.left.curves or name in analysis.right.curves]:
        legend = "Across is the gait cycle in per cent. Upright lines mark foot-off, and tints ± 1 SD between strides."
        yield "Kinematics", f'<p class="key">{_KEY}</p>{_charts(analysis, PROFILE_ANGLES)}{_aside(legend)}'
        charts = _charts(analysis, [name for name in seen if name not in PROFILE_ANGLES])
        yield "Segments, trunk and arms", charts and charts + _aside("The foot's band is that of a comfortable speed.")
    if analysis.gps is not None:
        legend = (
            "Degrees RMS from the normal mean: the left side first, then the right. Grey is how far healthy people are "
            "from it. The score leaves out timing, trunk and arms, so it can miss a limp or a lurch."
        )
        yield "Movement Analysis Profile", f'<div class="wide">{profile_chart(analysis)}</div>{_aside(legend)}'
    others = [name for name in MEASURES if name not in _TIME_AND_DISTANCE]
    yield "Clearance, centre of mass and key angles", _table(analysis, others, {})
    if energy := analysis.energy:
        figures = f"About {energy.watts_per_kg:.1f} W/kg, or {energy.joules_per_kg_metre:.1f} J/kg for each metre."
        yield "Estimated energy", f"<p>{figures}</p>{_aside(ENERGY_BASIS)}"
    yield "Notes", _notes(analysis)


def _conditions(analysis: Analysis) -> str:
    facts = []
    if counts := [len(side.strides) for side in (analysis.left, analysis.right) if analysis.measures]:
        facts.append(f"{'Running' if analysis.running else 'Walking'}{' on a treadmill' * analysis.treadmill}")
        facts.append(f"strides counted: {counts[0]} left, {counts[1]} right")
    if analysis.strides_left_out:
        facts.append(f"left out in starts, stops and turns: {analysis.strides_left_out}")
    if analysis.leg_length:
        facts.append(f"leg length {analysis.leg_length:.2f} m")
    if analysis.walk_ratio:
        facts.append(f"walk ratio {1000 * analysis.walk_ratio:.1f} mm per step/min")
    return " · ".join(facts)


def _table(analysis: Analysis, names: Iterable[str], usual: Mapping[str, float]) -> str:
    rows = []
    for name in (name for name in names if name in analysis.measures):
        factor, decimals, unit = (1000, 0, "mm") if name in _IN_MILLIMETRES else _SHOWN[MEASURES[name]]
        cells = [_spread(side.measures.get(name), factor, decimals) for side in (analysis.left, analysis.right)]
        if usual:
            cells.append(_number(factor * usual[name], decimals) if name in usual else "")
            cells.append(_number(analysis.symmetry[name], 2) if name in analysis.symmetry else "")
            cells.append(_number(analysis.measures[name].cv, 1) if name in VARIABILITY_MEASURES else "")
        title = f'<th scope="row">{title_of(name).replace("mass ", "mass, range ")} <small>({unit})</small></th>'
        rows.append(f"<tr>{title}{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>")
    titles = ["Measure", "Left", "Right", *(("Normal", "Left ÷ right", "CV (%)") if usual else ())]
    head = "".join(
        f'<th scope="col" class="{title.lower() * (title in ("Left", "Right"))}">{title}</th>' for title in titles
    )
    return (
        f'<div class="wide"><table><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table></div>'
        * bool(rows)
    )


def _charts(analysis: Analysis, names: Iterable[str]) -> str:
    charts = "\n".join(curve_chart(analysis, name) for name in names)
    return charts and f'<div class="charts">{charts}</div>'


def _notes(analysis: Analysis) -> str:
    by_reason: dict[str, dict[str, None]] = {}
    for path, reason in unavailable(analysis).items():
        kind, _, name = path.rpartition(".")
        what = kind if kind in ("symmetry", "variability") else title_of(name).lower().replace("gps", "GPS")
        by_reason.setdefault(reason, {})[what] = None
    gaps = [f"Not given, as {reason}: {', '.join(names)}." for reason, names in by_reason.items()]
    items = "".join(f"<li>{escape(note)}</li>" for note in (*analysis.notes, *gaps))
    return items and f"<ul>{items}</ul>"


def _spread(spread: Spread | None, factor: float, decimals: int) -> str:
    if spread is None or spread.sd is None:
        return _number(factor * spread.mean if spread else None, decimals)
    return f"{_number(factor * spread.mean, decimals)} <small>± {_number(factor * spread.sd, decimals)}</small>"


def _number(value: float | None, decimals: int) -> str:
    return _NONE if value is None else f"{value:z.{decimals}f}".replace("-", "\u2212")


def _aside(words: str) -> str:
    return f'<p class="aside">{words}</p>'
