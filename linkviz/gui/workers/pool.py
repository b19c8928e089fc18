"""The workers of one window."""

from PySide6.QtCore import QObject, Signal

from linkviz.gui.workers.worker import Slot, Worker
from linkviz.runtime.errors import InputError


class WorkerPool(QObject):
    work_ended = Signal()  # a job of some worker has delivered

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.workers: dict[str, Worker] = {}
        self._slots: list[Slot] = []

    def slot(self, worker: str, parent: QObject) -> Slot:
        """Slots that name one worker share its process, which starts when it is first needed."""
        if worker not in self.workers:
            self.workers[worker] = Worker(self, compiles=worker != "loading")
        self._slots.append(Slot(self.workers[worker], parent))
        self._slots[-1].delivered.connect(self.work_ended)
        return self._slots[-1]

    @property
    def is_idle(self) -> bool:
        return all(worker.is_idle for worker in self.workers.values())

    @property
    def failures(self) -> list[InputError]:
        return [slot.error for slot in self._slots if slot.error]

    def cancel_work(self) -> None:
        for slot in self._slots:
            if slot.is_busy and slot.doing:
                slot.cancel(by_user=True)

    def close(self) -> None:
        for worker in self.workers.values():
            worker.stop()
