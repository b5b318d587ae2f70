"""--top and --min-count of n-grams in two passes, beside the same jobs in one."""

import inputs
from runner import Runner, mpwc, ratio, row, stats, table


def prefilter(runner: Runner) -> None:
    table("prose.txt, `-S 256M`", "Seconds", "Spilled bytes", "In one pass", "Speed-up", *["Baseline", "Speed-up"] * bool(runner.arguments.baseline))
    prose = inputs.get("prose.txt")
    for options in ["-n 5 -k 1000", "-i --words unicode -n 3 -k 1000", "-n 5 --min-count 2"]:
        if runner.arguments.only in options:
            args = ["-S256M", "-T", inputs.corpora(), *options.split(), prose]
            # A device cannot be read twice, so a job that names one takes one pass.
            commands = {"two": mpwc(0, *args), "one": mpwc(0, *args, "/dev/null", name="one")}
            two, *others = runner.time(prose, commands | runner.baseline(0, *args), tuple(commands)).values()
            beside = [cell for seconds in others for cell in (seconds, ratio(seconds, two))]
            row(f"`{options}`", two, stats(0, *args)["spilled_bytes"], *beside)
