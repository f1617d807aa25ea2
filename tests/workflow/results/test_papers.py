"""Shrunken copies of the papers' studies run on real data, through to every table and figure.

Their numbers come from tiny models, and are no results.
"""

import json
import re

import pandas as pd
import pytest
import yaml

from tests.support import ROOT, TINY_BERT
from tests.workflow.project import Project

pytestmark = pytest.mark.slow

THESIS_TABLES = ["datasets", "metric-example", "comparison-f1-squad", "filters-squad", "area-none"]
THESIS_TABLES += ["area-unique_context", "contexts-unique_context", "costs-squad"]
THESIS_TABLES += [f"published-{name}" for name in ("datasets", "f1-squad", "bald", "contexts")]
THESIS_FIGURES = ["curves", "curves-unique_embedding", "bands-f1-none-bioasq", "filters-squad"]
HUDS_FIGURES = ["curves-sentences", "curves-words", "selection-medical", "plane-medical"]
HUDS_FIGURES += ["bands-bleu-none-it-5000"]


def files_of(tables, figures):
    tables = {f"tables/{name}.{suffix}" for name in tables for suffix in ("csv", "md", "tex")}
    return tables | {f"{name}.{suffix}" for name in figures for suffix in ("png", "pdf")}


def shipped(name):
    return yaml.safe_load((ROOT / f"studies/papers/{name}.yaml").read_text())


def drawn(study, real_data, folder):
    project = Project.new(folder, study)
    project.run(config=[f"data_dir={real_data}"])
    assert not json.loads((project.figures / "study.json").read_text())["missing"]
    return project, set((project.figures / "drawn.txt").read_text().split())


def test_the_thesis(real_data, tmp_path):
    study = shipped("lin2024") | {"model": TINY_BERT, "seeds": [0], "scoring": {"members": 3}}
    study |= {"strategies": ["random", "bald", "batch_bald", "full"]}
    study["budget"] |= {"batch": 5, "rounds": 1}
    study["pretraining"]["data"] = {"source": "mrqa/dev/SQuAD", "skip": 5000, "sample": 60}
    squad, bioasq = (study["datasets"][name] for name in ("squad", "bioasq"))
    squad["budget"] |= {"initial": 5, "batch": 5}
    squad["pool"] = {"source": "mrqa/dev/SQuAD", "skip": 500, "first": 40}
    squad["test"] |= {"first": 30}
    bioasq["pool"] |= {"sample": 30}
    bioasq["test"] |= {"first": 30}
    study["datasets"] = {
        "squad": squad,
        "bioasq": bioasq | {"strategies": ["random", "badge", "full"]},
    }
    project, files = drawn(study, real_data, tmp_path)
    assert files_of(THESIS_TABLES, THESIS_FIGURES) <= files
    assert len(pd.read_csv(project.figures / "comparison.csv").query("metric == 'f1'")) == 9 + 6


def test_huds(real_data, tmp_path, bart):
    study = shipped("huds") | {"model": str(bart), "seeds": [0]}
    study["generation"] |= {"max_tokens": 48}
    study["scoring"] = {"candidates": 60, "encoder": TINY_BERT}
    study["budget"] |= {"initial": 5, "batch": 10, "rounds": 2}
    study["pretraining"]["data"] = {"source": "wmt/train_sample", "first": 600}
    study["pretraining"]["training"] |= {"learning_rate": 3e-3, "batch_size": 8}
    study["training"] |= {"learning_rate": 3e-3, "min_updates": 0}

    def slices(domain):
        return {
            "pool": {"source": f"multi_domain/{domain}/opus_sample", "sample": 150},
            "test": {"source": f"multi_domain/{domain}/test", "first": 40},
        }

    large = {"budget": {"batch": 30, "rounds": 1}, "strategies": ["random", "huds"]}
    study["datasets"] = {"medical": slices("medical"), "it-5000": slices("it") | large}
    project, files = drawn(study, real_data, tmp_path)
    assert files_of(["final-none", "published-bleu"], HUDS_FIGURES) <= files
    assert len(list(project.results.glob("_pretrained/*/model"))) == 1
    assert re.search(r"tok:13a", (project.figures / "report.html").read_text())
