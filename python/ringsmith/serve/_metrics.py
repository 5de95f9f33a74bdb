"""The figures of /metrics. None names a client."""

from collections.abc import Callable

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)


class Metrics:
    def __init__(self, **gauges: Callable[[], float]) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._answers = Counter("ringsmith_answers", "Answers sent", ["status"], registry=registry)
        self.evaluations = Histogram(
            "ringsmith_evaluation_seconds",
            "Evaluations, without their wait and transfers",
            buckets=[0.001 * 4**power for power in range(11)],
            registry=registry,
        )
        for name, read in gauges.items():
            meaning = name.replace("_", " ").capitalize()
            Gauge(f"ringsmith_{name}", meaning, registry=registry).set_function(read)

    def count_answer(self, status: int) -> None:
        self._answers.labels(status).inc()

    def text(self) -> bytes:
        return generate_latest(self._registry)
