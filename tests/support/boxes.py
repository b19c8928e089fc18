from linkviz import Problem


class Counted:
    """A problem as a black box that counts the strings it is asked about."""

    def __init__(self, problem):
        self.calls = 0
        self._problem = problem
        self.box = Problem.from_callable(self._score, problem.variables, batched=True)

    def _score(self, strings):
        self.calls += len(strings)
        return self._problem.evaluate(strings)


def is_exact(result, problem=None):
    return result.links == sorted((problem or result.problem).graph.edges)
