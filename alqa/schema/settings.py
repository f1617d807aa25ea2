"""The schemas of the two files. Each takes the keys of every task, as alqa itself does."""

from functools import cache

from alqa.analysis.presentation import Presentation
from alqa.core.settings import Strategy
from alqa.core.settings.sections import WHOLE_VALUES
from alqa.labelling.base import setting_keys
from alqa.labelling.folder.config import ProjectConfig
from alqa.schema import choices
from alqa.schema.choices import SHORTHANDS, with_keys
from alqa.schema.generator import Schema, either, only, or_null, schema_of, union, without
from alqa.tasks.catalogue import PLAIN, TASKS, all_roles, labelling_tasks, task_class
from alqa.workflow.config.extending import MORE_STRATEGIES, ONLY
from alqa.workflow.config.study import Arm, Header
from alqa.workflow.config.variations import Condition, Variant, Variations

DRAFT = "http://json-schema.org/draft-07/schema#"


def of_task(name: str) -> Schema:
    task = task_class(name)
    schema = schema_of(task.Settings, SHORTHANDS)
    keys = schema["properties"]
    presets = [PLAIN, *(preset for each in TASKS for preset in task_class(each).presets)]
    preset = {"enum": [*dict.fromkeys(presets), None], "description": "Named values to start from."}
    columns = keys["reading"]["properties"]["columns"] | {"propertyNames": {"enum": all_roles()}}
    a_file = {"type": "string", "description": "A YAML file that holds them."}
    filters = {"type": "array", "items": choices.filter_name(), "minItems": 1}
    return with_keys(
        schema,
        task={"enum": list(TASKS)},
        training=with_keys(keys["training"], preset=preset),
        reading=with_keys(keys["reading"], columns=columns),
        filters=either(filters, choices.filter_name()),
        **{key: either(keys[key], a_file) for key in task.file_keys},
    )


def partial(section: Schema) -> Schema:
    """A section that is overridden key by key may get any of its keys from another place."""
    if "properties" not in section:
        return section
    keys = {
        key: value if key in WHOLE_VALUES else partial(value)
        for key, value in section["properties"].items()
    }
    return without(section, "required") | {"properties": keys}


@cache
def experiment_keys() -> dict[str, Schema]:
    return partial(union({name: of_task(name) for name in TASKS}))["properties"]


def variant(schema: Schema) -> Schema:
    use = either(choices.learner_name(), {"type": "null"})
    own = with_keys(schema, use=use, training=or_null(experiment_keys()["training"]))
    return choices.options_only_with(own, "use", "classifier")


def condition(schema: Schema) -> Schema:
    return with_keys(schema, oracle=experiment_keys()["oracle"])


def arm(schema: Schema) -> Schema:
    named = with_keys(schema, filter=choices.filter_name())
    return choices.name_or_section(schema["properties"]["strategy"], named)


def study_schema() -> Schema:
    varied = schema_of(Variations, {Variant: variant, Condition: condition})
    shared = experiment_keys() | varied["properties"]
    # Editors show a description that stands beside a reference, too.
    keys = {
        key: {"$ref": f"#/definitions/{key}"} | only(value, "description")
        for key, value in shared.items()
    }
    header = schema_of(Header, {Arm: arm})["properties"]
    dataset = {"type": ["object", "null"], "properties": keys, "additionalProperties": False}
    header["datasets"] = header["datasets"] | {"additionalProperties": dataset}
    for key in Presentation.model_fields:  # `null` drops what is inherited.
        entries = {"additionalProperties": or_null(header[key]["additionalProperties"])}
        header[key] = or_null(header[key] | entries)
    extends = {"type": "string", "description": "The name or the path of a study to start from."}
    names = {"type": ["string", "array"], "items": {"type": "string"}, "minItems": 1}
    changes = {
        ONLY: names | {"description": "The data sets to keep, of the study that this extends."},
        MORE_STRATEGIES: keys["strategies"] | {"description": "Are added to every data set's."},
    }
    return {
        "$schema": DRAFT,
        "type": "object",
        "properties": {"extends": extends} | changes | header | keys,
        "additionalProperties": False,
        "dependencies": {key: ["extends"] for key in changes},
        "if": {"required": ["extends"]},
        "else": {"required": ["datasets"]},
        "definitions": shared,
    }


def project_schema() -> Schema:
    schema = with_keys(
        schema_of(ProjectConfig),
        task={"enum": list(labelling_tasks())},
        strategy=schema_of(Strategy, SHORTHANDS),
        filter=choices.filter_name(),
        seed={"type": "integer", "minimum": 0},
        passage_length={"type": "integer", "description": "Of the passages cut from documents."},
        **{key: experiment_keys()[key] for key in setting_keys()},
    )
    keys = {
        key: value if key in schema["required"] else or_null(value)
        for key, value in schema["properties"].items()
    }
    own = {"properties": keys, "additionalProperties": False}
    return {"$schema": DRAFT} | without(schema, "description") | own
