"""Opening a text as a file."""

from pathlib import Path

import linkviz


def load_text(text, name="file.txt", **options):
    Path(name).write_bytes(text.encode())
    return linkviz.load(Path(name), **options)


def fitness(problem, string):
    return problem.evaluate([list(map(int, string))])[0]


def named_links(problem):
    return " ".join(problem.link_name(link) for link in problem.truth.links.tolist())
