"""The stages of a study: each job's files, the jobs before it and the settings that it reads."""
