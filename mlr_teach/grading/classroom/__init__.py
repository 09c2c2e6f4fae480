"""Grade a class, from the download to the gradebook. `batch.grade_class` is the whole of it.

downloads, senders -> entries (rerun, sandbox) -> review, roster -> marks -> gradebook, pages
"""
