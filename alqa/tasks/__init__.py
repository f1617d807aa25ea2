"""Tasks know models and text, and turn a model and a pool into evidence."""

from alqa.tasks.openmp import choose_how_threads_wait

choose_how_threads_wait()
