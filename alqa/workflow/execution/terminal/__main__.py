"""Snakemake's command, without the remarks that it makes before a workflow can quieten it."""

import sys
from contextlib import redirect_stderr
from io import StringIO

from snakemake.cli import args_to_api, parse_args
from snakemake.logging import logger

with redirect_stderr(StringIO()):  # It names its profile. The arguments are all alqa's own.
    parser, arguments = parse_args(sys.argv[1:])
logger.addFilter(lambda record: "is extended by additional config" not in str(record.msg))
sys.exit(not args_to_api(arguments, parser))
