"""The `Feedback` that PrairieLearn's tests call. Each check gives the verdict that its own does."""

from __future__ import annotations

import numbers
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

if TYPE_CHECKING:
    from collections.abc import Callable


class GradingComplete(Exception):
    pass


class TestComplete(Exception):
    __test__ = False


class Feedback:
    test: Any = None
    said: ClassVar[list[str]] = []
    values = ("", "")  # the program's and the answer's, at the first check that failed
    error: BaseException | None = None

    @classmethod
    def set_score(cls, score: float) -> None:
        cls.test.points = min(max(score, 0.0), 1.0)

    @classmethod
    def add_feedback(cls, text: str) -> None:
        cls.said.append(str(text))

    @classmethod
    def finish(cls, fb_text: str) -> NoReturn:
        cls.add_feedback(fb_text)
        raise GradingComplete

    @classmethod
    def finish_test(cls, fb_text: str) -> NoReturn:
        cls.add_feedback(fb_text)
        raise TestComplete

    @staticmethod
    def not_allowed(*_arguments: Any, **_named: Any) -> NoReturn:
        raise RuntimeError("this question does not allow that function")

    @classmethod
    def call_user(
        cls, f: Callable[..., Any], *arguments: Any, stop_on_exception: bool = True, **named: Any
    ) -> Any:
        try:
            return f(*arguments, **named)
        except Exception as error:
            cls.error = error
            cls.set_score(0)
            raise GradingComplete if stop_on_exception else TestComplete from error

    @classmethod
    def _verdict(cls, good: Any, name: str, ref: Any, data: Any, is_critical: bool) -> bool:
        if not good:
            cls.values = cls.values if any(cls.values) else (repr(data), repr(ref))
            cls.add_feedback(f"{name} is {data!r:.200}, not {ref!r:.200}")
            if is_critical:
                raise GradingComplete
        return bool(good)

    @classmethod
    def check_scalar(
        cls,
        name: str,
        ref: Any,
        data: Any,
        accuracy_critical: bool = False,
        rtol: float | None = 1e-5,
        atol: float | None = 1e-8,
        *_wording: Any,
        **_named_wording: Any,
    ) -> bool:
        from_numpy = type(data).__module__ == "numpy" and isinstance(data, numbers.Number)
        is_number = isinstance(data, (int, float, complex)) or from_numpy
        good = is_number or getattr(data, "is_number", False)
        good = good and abs(ref - data) < max(abs(ref) * (rtol or 0), atol or 0)
        return cls._verdict(good, name, ref, data, accuracy_critical)

    @classmethod
    def check_list(
        cls,
        name: str,
        ref: Any,
        data: Any,
        entry_type: Any = None,
        accuracy_critical: bool = False,
        *_wording: Any,
        **_named_wording: Any,
    ) -> bool:
        """PrairieLearn looks at a list's length and types, and never at its values."""
        good = isinstance(data, list) and len(data) == len(ref)
        good = good and all(isinstance(entry, entry_type or object) for entry in data)
        return cls._verdict(good, name, ref, data, accuracy_critical)

    @classmethod
    def check_tuple(
        cls, name: str, ref: Any, data: Any, accuracy_critical: bool = False, *_: Any, **__: Any
    ) -> bool:
        good = isinstance(data, tuple) and len(data) == len(ref) and all(map(_same, ref, data))
        return cls._verdict(good, name, ref, data, accuracy_critical)

    @classmethod
    def check_dict(
        cls,
        name: str,
        ref: Any,
        data: Any,
        *,
        target_keys: Any = None,
        accuracy_critical: bool = False,
        **_wording: Any,
    ) -> bool:
        keys = ref if target_keys is None else target_keys
        good = isinstance(data, dict) and (target_keys is not None or len(data) == len(ref))
        good = good and all(key in data and _same(ref[key], data[key]) for key in keys)
        return cls._verdict(good, name, ref, data, accuracy_critical)

    @classmethod
    def check_numpy_array_sanity(cls, name: str, num_axes: int, data: Any) -> None:
        if not (_is_array(data) and data.ndim == num_axes and data.dtype.kind in "fc"):
            cls.finish(f"{name} is not an array of floats with {num_axes} axes")

    @classmethod
    def check_numpy_array_features(
        cls, name: str, ref: Any, data: Any, accuracy_critical: bool = False, *_: Any, **__: Any
    ) -> bool:
        good = _is_array(data) and (data.shape, data.dtype.kind) == (ref.shape, ref.dtype.kind)
        return cls._verdict(good, name, ref, data, accuracy_critical)

    @classmethod
    def check_numpy_array_allclose(
        cls,
        name: str,
        ref: Any,
        data: Any,
        accuracy_critical: bool = False,
        rtol: float = 1e-5,
        atol: float = 1e-8,
        *_wording: Any,
        **_named_wording: Any,
    ) -> bool:
        if not cls.check_numpy_array_features(name, ref, data, accuracy_critical):
            return False
        good = __import__("numpy").allclose(ref, data, rtol=rtol, atol=atol)
        return cls._verdict(good, name, ref, data, accuracy_critical)

    @classmethod
    def check_dataframe(
        cls,
        name: str,
        ref: Any,
        data: Any,
        subset_columns: list[str] | None = None,
        check_values: bool = True,
        allow_order_variance: bool = True,
        *_wording: Any,
        **_named_wording: Any,
    ) -> bool:
        pandas = __import__("pandas")
        good = isinstance(data, pandas.DataFrame) and len(data) == len(ref)
        good = good and all(column in data for column in subset_columns or ())
        if good and check_values:
            frames = [frame[subset_columns] if subset_columns else frame for frame in (ref, data)]
            try:
                pandas.testing.assert_frame_equal(*frames, check_like=allow_order_variance)
            except Exception:
                good = False
        return cls._verdict(good, name, ref, data, False)


def _same(ref: Any, data: Any) -> bool:
    return type(ref) is type(data) and bool(ref == data)


def _is_array(data: Any) -> bool:
    numpy = __import__("numpy")
    return isinstance(data, numpy.ndarray) and not isinstance(data, numpy.matrix)
