import sys

from tests.benchmarks import detectors, exports, optimisers, stalls, survey, window

BENCHMARKS = {
    "ili": detectors.ili_against_scikit_learn,
    "ili-avx2": detectors.ili_without_avx512,
    "large": detectors.large_problems,
    "cores": detectors.two_cores_against_one,
    "probing": detectors.probing_against_ili,
    "learn": detectors.learning,
    "optimise": optimisers.evaluations_to_the_optimum,
    "gomea": optimisers.gomea_against_the_package,
    "lllc": detectors.lllc_against_numpy,
    "tree": detectors.linkage_tree_against_numpy,
    "bisection": detectors.bisection_against_scikit_learn,
    "memory": detectors.largest_runs,
    "exports": exports.at_the_limits,
    "frames": window.frames_against_graph_item,
    "sorting": window.sorting,
    "slider": window.threshold_slider,
    "latency": window.latencies,
    "start": window.start_against_an_empty_window,
    "first": survey.first_results,
    "api": survey.through_the_api,
    "cli": survey.through_the_command_line,
    "window": stalls.through_the_window,
    "opening": stalls.opening_the_largest,
    "lessons": stalls.through_the_lessons,
}

for name in sys.argv[1:] or BENCHMARKS:
    if name not in BENCHMARKS:
        sys.exit(f"The benchmarks are {', '.join(BENCHMARKS)}.")
    print(f"\n## {name}", flush=True)
    BENCHMARKS[name]()
