"""The strategies. Where two have the same priority, or are both owed a step, the earlier goes."""

from functools import partial

from repairer.search.strategies.combiner import Combiner
from repairer.search.strategies.donors import Donors
from repairer.search.strategies.edit_search import Detours, EditSearch
from repairer.search.strategies.function_by_function import FunctionByFunction
from repairer.search.strategies.minimiser import Minimiser
from repairer.search.strategies.model import AskModel
from repairer.search.strategies.own_code import OwnCode
from repairer.search.strategies.parse_fixes import ParseFixes
from repairer.search.strategies.polisher import Polisher

_FOR_ONE_GOAL = (EditSearch, Detours, Donors, Minimiser, OwnCode, Polisher)

STRATEGIES = (
    ParseFixes,
    partial(FunctionByFunction, strategies=_FOR_ONE_GOAL),
    Combiner,
    *_FOR_ONE_GOAL,
    AskModel,
)
