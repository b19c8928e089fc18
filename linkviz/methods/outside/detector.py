"""The run that an outside result amounts to."""

from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.generation import Generation
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.methods.snapshots import interpret
from linkviz.methods.timeline import TimelineBuilder
from linkviz.runtime.arrays import as_links
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    result = settings.found
    assert result
    if result.variables != fitness.variables:
        raise InputError(
            f"{result.title} is about {result.variables:,} variables, and the problem has "
            f"{fitness.variables:,}."
        )
    steps, generations = TimelineBuilder(has_variables=False), list[Generation]()
    for snapshot in result.snapshots:
        progress(len(generations) / len(result.snapshots), "Reading the generations")
        generation, links = interpret(snapshot, result.variables)
        generations.append(generation)
        steps.add(as_links(links))
    return Run(
        settings=settings,
        variables=result.variables,
        population=None,
        evaluations=0,
        timeline=steps.timeline(),
        generations=tuple(generations) if len(generations) > 1 else (),
    ).with_evidence(generations[-1])
