"""Print the tables of docs/performance.md, and of the other pages that name a part."""

import argparse
import subprocess
import sys
from importlib import import_module
from pathlib import Path

USUAL = ["engines", "steps", "thesis", "selection", "peers"]
PARTS = [*USUAL, "projection", "precision", "pool_size", "second_select", "threads", "jobs"]
PARTS += ["login_node", "retrieval", "documents", "label_files", "audit", "predictions", "promise"]
PARTS += ["products", "starts", "long_texts", "pool_edits", "translators", "commands", "learners"]
PARTS += ["project_precision", "stopping", "marks", "spans", "serving", "page", "multi_label"]
PARTS += ["answer_ends"]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--parts", nargs="+", choices=PARTS, default=USUAL, help="default: %(default)s")
parser.add_argument("--data-dir", type=Path, default=Path("data"))
parser.add_argument("--results-dir", type=Path, default=Path("results"), help="for answer_ends")
parser.add_argument("--reader", default="distilbert/distilbert-base-cased-distilled-squad")
parser.add_argument("--translator", default="google-t5/t5-small")
parser.add_argument(
    "--random-weights", action="store_true", help="load only configurations and tokenizers"
)
parser.add_argument("--scale", type=float, default=1, help="of the samples; a GPU wants 30 or more")
parser.add_argument(
    "--documents",
    type=int,
    nargs="+",
    default=[100, 1_000],
    help="the sizes of that part's folders",
)
TASKS = ["fields", "text_classification", "qa", "translation", "spans"]
parser.add_argument("--tasks", nargs="+", choices=TASKS, help="default: all that a part has")
RIVALS = ["setfit", "small_text", "fine_tuning", "spacy"]
add = parser.add_argument_group("the parts commands, learners and project_precision").add_argument
add("--texts", type=int, nargs="+", default=[300, 5_000, 100_000], help="the sizes of the pools")
add("--earlier-up-to", type=int, default=5_000, help="the largest pool for the earlier commit")
add("--earlier-without", nargs="+", default=[], help="commands that it skips, such as progress")
add("--interfaces", nargs="+", choices=["terminal", "python"], default=["terminal", "python"])
add("--model", help="for the commands, in place of the task's default")
add("--rivals", nargs="*", choices=RIVALS, default=RIVALS)
add(
    "--shots",
    type=int,
    nargs="+",
    default=[2, 4, 8],
    help="labels a class; 8 texts each for fields",
)
add("--seeds", type=int, default=3)
options = parser.parse_args()

if len(options.parts) == 1:
    import_module(f"benchmarks.{options.parts[0]}").run(options)
else:  # A process each, so that none inherits another's memory.
    for part in options.parts:
        command = [sys.executable, "-m", "benchmarks", *sys.argv[1:], "--parts", part]
        if status := subprocess.call(command):
            sys.exit(status)
