"""The study as jobs and files. Nothing here decides a result, so editing it reruns nothing."""
