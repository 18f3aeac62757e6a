"""The cases call every function of SystemDS's builtin/, or there is a reason why not."""

import re

from cases import CASES
from harness import SYSTEMDS_SCRIPTS

NEED_FRAMES_OR_EVAL = """
    apply_pipeline arima bandit cooccurrenceMatrix correctTypos correctTyposApply dedup
    denialConstraints dmv ema executePipeline fit_pipeline fixInvalidLengths
    fixInvalidLengthsApply frameSort glove gridSearch hyperband incSliceLine independentSubnetTrain mdedup
    mice miceApply outlierByArima shapExplainer sherlock sherlockPredict sliceLine sliceLineDebug slicefinder
    topk_cleaning wer
"""
FAIL_IN_SYSTEMDS = "deepWalk xdummy1 xdummy2"


def test_each_function_is_called_or_excused() -> None:
    functions = {file.stem for file in SYSTEMDS_SCRIPTS.glob("builtin/*.dml")}
    bodies = "\n".join(case.body for case in CASES)
    called = functions & set(re.findall(r"(?<![:\w])(\w+)\(", bodies))
    assert functions - called == {
        *NEED_FRAMES_OR_EVAL.split(),
        *FAIL_IN_SYSTEMDS.split(),
    }
    assert len(called) == 164  # as docs/conformance.md says
