# `make docs` builds this into site/. The pages load nothing from the network.
site_name: alqa
strict: true
use_directory_urls: false # so that site/index.html opens from the disk
hooks: [docs/site/hooks.py]
exclude_docs: |
  /site/hooks.py
  __pycache__/
extra_css: [site/style.css]

theme:
  name: readthedocs
  highlightjs: false # it would come from a CDN; Pygments highlights instead

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.superfences
  - pymdownx.highlight: {noclasses: true, pygments_style: friendly}
  - toc: # with the anchors that git hosts give to headings
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: google
            docstring_section_style: list
            heading_level: 3
            show_root_heading: true
            show_labels: false
            show_attribute_values: false
            show_source: false
            show_bases: false
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_signature_annotations: true

# project/ holds the files from outside docs/: see docs/site/hooks.py.
nav:
  - index.md
  - Start:
      - Overview: project/README.md
      - tutorial.md
      - glossary.md
  - Label your own data:
      - page.md
      - labelling.md
      - schemes.md
      - rare-classes.md
      - export.md
      - predicting.md
      - serving.md
      - fields.md
      - spans.md
      - text-classification.md
      - documents.md
      - translation.md
      - translators.md
      - audit.md
  - Run a study:
      - studies.md
      - shipped-studies.md
      - data.md
      - strategies.md
      - learners.md
      - oracles-and-metrics.md
      - tasks.md
      - statistics.md
      - report.md
      - publishing.md
      - workflow.md
      - snakemake.md
      - cluster.md
  - Findings:
      - results.md
      - benchmark.md
      - defaults.md
      - reproduction.md
      - departures.md
      - performance.md
  - Reference:
      - api.md
      - editors.md
      - project/CHANGELOG.md
      - project/CONTRIBUTING.md
