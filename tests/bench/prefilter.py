"""--top and --min-count of n-grams in two passes, beside the same jobs in one."""

import inputs
from runner import Runner, mpwc, ratio, row, stats, table


def prefilter(runner: Runner) -> None:
    table("prose.txt, `-S 256M`", "Seconds", "Spilled bytes", "In one pass", "Speed-up")
    prose = inputs.get("prose.txt")
    for options in ["-n 5 -k 1000", "-i --words unicode -n 3 -k 1000", "-n 5 --min-count 2"]:
        if runner.arguments.only in options:
            args = ["-S256M", "-T", inputs.corpora(), *options.split(), prose]
            # A device cannot be read twice, so a job that names one takes one pass.
            commands = {"two": mpwc(0, *args), "one": mpwc(0, *args, "/dev/null", name="one")}
            two, one = runner.time(prose, commands, tuple(commands)).values()
            row(f"`{options}`", two, stats(0, *args)["spilled_bytes"], one, ratio(one, two))
