"""Measures the appliance beside the stock stack. Method and figures are in docs/performance.md."""

import argparse
import json
from pathlib import Path

from benchmarks import breadth, live, plot, simulated, understanding
from benchmarks.material import Material

NEED_DATA = (live.barge_in, live.kitchen_noise, simulated.early_answers, simulated.wake_word)
MEASURES = {
    measure.__name__: measure
    for measure in (
        live.answer_delay,
        *NEED_DATA,
        live.idle,
        simulated.idle_models,
        live.memory,
        simulated.pi_projection,
        simulated.mechanisms,
        breadth.skills,
        breadth.command_line,
    )
}


def show(figures, indent=""):
    rows = {name: row for name, row in figures.items() if isinstance(row, dict)}
    cells = [f"{k} {v}" for k, v in figures.items() if k not in rows and k != "each_ms"]
    print(", ".join(cells), flush=True)
    for name, row in rows.items():
        print(f"{indent}  {name}: ", end="")
        show(row, f"{indent}  ")


def main():
    parser = argparse.ArgumentParser("script/bench", description=__doc__)
    names = [*MEASURES, "understanding"]
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(names))
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="real recordings")
    parser.add_argument("--count", type=int, default=30, help="trials for each delay")
    parser.add_argument("--seed", type=int, default=1, help="chooses the requests")
    parser.add_argument("--json", type=Path, metavar="FILE", help="add the figures to this file")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="draw the delays")
    args = parser.parse_args()
    if unknown := set(args.measures) - set(names):
        parser.error(f"no such measure: {', '.join(unknown)}")

    results = json.loads(args.json.read_text()) if args.json and args.json.exists() else {}
    for name in args.measures or names:
        if name == "understanding":
            understanding.main(["--data", str(args.data)] if args.data else [])
        elif MEASURES[name] in NEED_DATA and not args.data:
            print(f"\n{name}: not measured, as it needs --data")
        else:
            print(f"\n{name}: {MEASURES[name].__doc__}", flush=True)
            results[name] = MEASURES[name](Material(args.data, args.seed), args.count)
            show(results[name])
            if args.json:
                args.json.write_text(json.dumps(results, indent=1))
    if args.plot and "answer_delay" in results:
        plot.draw(results, args.plot)


if __name__ == "__main__":
    main()
