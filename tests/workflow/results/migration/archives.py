"""What the earlier releases stored. record.py made the archives."""

import tarfile
from pathlib import Path

from tests.workflow.project import Project


def unpack(format, folder):
    with tarfile.open(Path(__file__).with_name(f"format-{format}.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


def checkout_with(format, folder):
    project = Project.new(folder)
    unpack(format, folder)
    return project


def follow_the_moved_module(project):
    """The one edit that the format-1 study needs: its strategy imports an undocumented module."""
    project.replace("mine.py", "strategies.geometry", "strategies.machinery.geometry")


def runs_again(project, *options):
    """The folders of the rounds that would be trained."""
    ends = ("/train", "/trajectory", "/pretrain")
    return {job.rpartition("/")[0] for job in project.planned(*options) if job.endswith(ends)}
